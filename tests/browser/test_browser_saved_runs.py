"""Saved runs in both hosts: a student's lab record, and a teacher's lecture."""

import csv
import io

import pytest
from app_page import GET_MIN_FONT_SIZE, open_html_file, wait_until
from browser.test_browser_site import WITHOUT_SERVICE_WORKER, site, site_root  # noqa: F401
from harness import ROOT
from playwright.sync_api import expect

from perceptron_ui.hosts.static_site import build

LECTURE = """## 回归

./beans?eta=0.3&step=5

先看误差，再看权重。学习率 $\\eta$ 决定了每一步走多远。

## 没有网址

## 异或

[打开](https://example.org/course/network/?data=xor&epochs=200&step=0)

![图](https://example.org/a.png) <img src="https://example.org/b.png">
"""


@pytest.fixture(params=["server", "site"])
def open_host(request, open_app):
    if request.param == "server":
        return open_app
    base_url = request.getfixturevalue("site")
    return lambda path: open_app(path, base_url, context_options=WITHOUT_SERVICE_WORKER)


def get_rows(app):
    return app.page.get_by_test_id("saved-run")


def expect_titles(app, titles):
    expect(get_rows(app).locator(".lab-link-button")).to_have_text(titles)


def click_list_button(app, name):
    app.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


def save_run(app, title, note=""):
    app.select_menu_item("Save this run")
    app.page.keyboard.type(title)
    app.page.get_by_role("textbox", name="Note").fill(note)
    click_list_button(app, "Done")


def import_runs(app, content):
    file = {"name": "runs.md", "mimeType": "text/markdown", "buffer": content}
    app.page.get_by_test_id("import-saved-runs").set_input_files(file)
    app.expect_text("Runs imported")


def test_student_saves_compares_and_hands_in(open_host, browser, tmp_path):
    app = open_host("/beans?eta=0.01&step=7")
    saved_weights = app.weights
    save_run(app, "Slow", "Too small: $\\eta$")
    expect(get_rows(app).locator("img")).to_be_visible()
    expect(get_rows(app).locator("math")).to_have_text("η")
    click_list_button(app, "Close")
    app.fill_input("Learning rate η", 0.2)
    app.wait_until_idle().press_keys("End")
    final_loss = app.page.locator("[data-metric=loss] b").inner_text()
    save_run(app, "=Fast")
    expect(get_rows(app).locator(".lab-facts")).to_have_text(
        ["Learning rate η 0.01", "Learning rate η 0.2"]
    )
    expect(get_rows(app).last).to_contain_text(final_loss.rstrip("0"))

    app.page.reload()
    expect_titles(app.wait_until_idle(), ["Slow", "=Fast"])
    app.select_menu_item("Saved runs").click_button("Slow")
    app.expect_query(eta="0.01", step="7")
    wait_until(lambda: app.weights, saved_weights)

    app.select_menu_item("Saved runs")
    table = list(csv.reader(io.StringIO(app.download_file("CSV table").decode("utf-8-sig"))))
    assert [row[:2] for row in table[1:]] == [["Slow", "0.01"], ["'=Fast", "0.2"]]
    (report := tmp_path / "report.html").write_bytes(app.download_file("Offline web page"))
    with open_html_file(browser, report) as offline:
        assert offline.weights == saved_weights
        offline.expect_text("Too small")
        expect(offline.press_keys("PageDown").page.get_by_role("heading")).to_have_text("=Fast")
        offline.expect_metrics(loss=final_loss)

    for row in get_rows(app).all():
        row.get_by_role("checkbox").check()
    click_list_button(app, "Compare")
    app.expect_player(kind="comparison")
    expect(app.page.locator(".lab-details button")).to_have_text(["Slow", "=Fast"])


def test_teacher_imports_and_presents(open_host):
    app = open_host("/")
    import_runs(app, LECTURE.encode("gbk"))
    expect_titles(app, ["回归", "异或"])
    app.expect_text("Line 7: “没有网址” has no URL")
    exported = app.download_file("Export Markdown").decode()
    assert f"<{app.base_url}/beans?data=beans&eta=0.3&" in exported

    click_list_button(app, "Present")
    note = app.page.get_by_test_id("run-note")
    expect(note).to_have_attribute("data-prefetched", "true")
    app.wait_until_idle().expect_query(eta="0.3", present="1")
    app.expect_player(update=5)
    # The next run is on screen within the key's own event, before Python can have answered.
    kind = app.page.evaluate("""() => {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
      return document.querySelector("[data-testid=player]").dataset.kind;
    }""")
    assert kind == "network"
    expect(note).to_contain_text('<img src="https://example.org/b.png">')
    app.wait_until_idle().expect_query(data="xor", epochs="200")
    assert app.page.evaluate(GET_MIN_FONT_SIZE) >= 18

    scene_id = app.player.get_attribute("data-scene")
    app.fill_input("Learning rate η", 0.07)
    expect(app.player).not_to_have_attribute("data-scene", scene_id)
    app.wait_until_idle().press_keys("PageUp").wait_until_idle().expect_player(update=5)
    app.press_keys("PageDown").wait_until_idle().expect_player(scene=scene_id)
    app.page.locator(".lab-toolbar > button").last.click()
    expect(note).to_have_count(0)


def test_two_tabs_share_the_list_and_undo_restores_it(open_app):
    app = open_app()
    import_runs(app, b"## A\n/beans\n## B\n/?data=xor")
    other_page = app.page.context.new_page()
    other_page.goto(app.base_url)
    file = {"name": "runs.md", "mimeType": "text/markdown", "buffer": b"## C\n/beans"}
    other_page.get_by_test_id("import-saved-runs").set_input_files(file)
    expect_titles(app, ["A", "B", "C"])
    other_page.close()
    get_rows(app).first.get_by_role("button", name="Move down").press("Enter")
    app.press_keys("Enter")
    get_rows(app).first.get_by_role("button", name="Delete").click()
    expect_titles(app, ["C", "A"])
    for titles in (["B", "C", "A"], ["B", "A", "C"]):
        click_list_button(app, "Undo")
        expect_titles(app, titles)


def test_full_storage_is_reported_and_the_run_can_be_exported(open_app):
    app = open_app()
    app.page.evaluate("""() => {
      for (let size = 2 ** 23, key = 0; size; ) {
        try { localStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
      }
    }""")
    save_run(app, "Kept")
    app.expect_text("storage is full")
    assert b"## Kept" in app.download_file("Export Markdown")


def test_run_on_an_upload_needs_its_file(open_app):
    table = b"a,b,kind\n1,1,x\n2,1,x\n5,6,y\n6,7,y\n"
    app = open_app("/?data=table")
    app.upload_and_wait(table, "mine.csv")
    save_run(app, "Mine")
    expect(get_rows(app)).to_contain_text("100%")
    app.page.reload()
    app.wait_until_idle().select_menu_item("Saved runs").expect_text("Needs its file")
    for content, name, text in (
        (table + b"0,0,x\n", "other.csv", "Needs"),
        (table, "a.csv", "100%"),
    ):
        click_list_button(app, "Close")
        app.upload_and_wait(content, name)
        app.select_menu_item("Saved runs")
        expect(get_rows(app)).to_contain_text(text)


def test_published_lab_plays_without_python_and_links_to_the_site(
    create_app, request, tmp_path, monkeypatch
):
    monkeypatch.setattr(build, "build_site", dict)  # the fixture has built the rest
    build.write_site(tmp_path, [ROOT / "docs/labs/learning-rate.zh.md"])
    (tmp_path / "runs").rename(request.getfixturevalue("site_root") / "course/lab/runs")
    app = create_app(request.getfixturevalue("site"), context_options=WITHOUT_SERVICE_WORKER)
    app.page.goto(f"{app.base_url}/runs/learning-rate.zh.html#4")
    expect(app.page).to_have_title("实验：学习率")
    expect(app.page.get_by_role("heading")).to_have_text("4. 超过上限")
    app.expect_player(verdict="diverged")
    app.page.get_by_role("link", name="打开并调整设置").click()
    expect(app.page.get_by_label("学习率 η", exact=True)).to_have_value("2")
