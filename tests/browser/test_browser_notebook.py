"""The example notebook in JupyterLab, and the page that a player saves."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest
from app_page import PLAYER_SELECTOR, wait_until
from harness import ROOT, find_free_port
from playwright.sync_api import expect

from perceptron_core import Perceptron
from perceptron_ui import show

EXAMPLE_NOTEBOOK = ROOT / "docs" / "notebook.ipynb"
OFFLINE_OPTIONS = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture
def jupyter(tmp_path):
    """Yield the URL and token of a JupyterLab with the example and an empty configuration."""
    port, token = find_free_port(), secrets.token_hex()
    url = f"http://127.0.0.1:{port}"
    shutil.copy(EXAMPLE_NOTEBOOK, tmp_path)
    directory_variables = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "IPYTHONDIR",
    )
    environment = os.environ | {name: str(tmp_path / f".{name}") for name in directory_variables}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", *OFFLINE_OPTIONS]

    def is_ready():
        try:
            return build_opener(ProxyHandler({})).open(f"{url}/api", timeout=2).status == 200
        except OSError:
            return False

    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
        try:
            wait_until(is_ready)
            yield url, token
        finally:
            process.terminate()  # so that it stops its kernel


def test_example_has_no_stored_outputs():
    assert not any(
        cell.get("outputs") for cell in json.loads(EXAMPLE_NOTEBOOK.read_text("utf-8"))["cells"]
    )


def test_example_runs_and_only_the_focused_player_gets_keys(jupyter, create_app):
    url, token = jupyter
    app = create_app(url, context_options={}, viewport=(1280, 2400), allow_motion=True)
    page = app.page
    page.goto(f"{url}/lab/tree/{EXAMPLE_NOTEBOOK.name}?token={token}")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menu").get_by_text("Run All Cells", exact=True).click()
    frames = page.locator(".jp-OutputArea iframe")
    expect(frames).to_have_count(3)
    frames = [iframe.content_frame for iframe in frames.all()]
    players = [frame.locator(PLAYER_SELECTOR) for frame in frames]
    for frame, player in zip(frames, players, strict=True):
        expect(frame.locator(".lab-panel .point").first).to_be_visible()
        expect(player).not_to_have_attribute("data-update", "0")  # it autoplays
        frame.locator(".lab-heading").click()
        page.keyboard.press("Home")
        expect(player).to_have_attribute("data-update", "0")
    for index, frame in enumerate(frames):
        frame.locator(".lab-heading").click()
        page.keyboard.press("ArrowRight")
        wait_until(
            lambda: [player.get_attribute("data-epoch") for player in players],
            ["1"] * (index + 1) + ["0"] * (2 - index),
        )
    expect(frames[1].locator(".xtitle", has_text="water (l)")).to_be_visible()


def test_names_are_escaped_in_the_frame_and_the_file(browser, tmp_path):
    names = ['"></iframe><b>x</b>', "</script>&amp; {z}"]
    X = pd.DataFrame([[0, 0], [1, 2]], columns=names)
    model = Perceptron().fit(X, ["<i>no</i>", "$yes$"])
    player = show(model, lang="zh")
    player.save(tmp_path / "run.html")
    with browser.new_context(offline=True) as context:
        saved_page, host_page = context.new_page(), context.new_page()
        saved_page.goto((tmp_path / "run.html").as_uri())
        host_page.set_content(player._repr_html_())
        for page in (saved_page, host_page.frame_locator("iframe")):
            expect(page.locator(".lab-main :is(.xtitle, .ytitle)")).to_have_text(names)
            expect(page.locator(PLAYER_SELECTOR)).to_have_attribute("lang", "zh")
            page.locator("body").press("End")
            weights = json.dumps(model.w_.tolist(), separators=(",", ":")).replace(".0,", ",")
            expect(page.locator(PLAYER_SELECTOR)).to_have_attribute("data-weights", weights)
