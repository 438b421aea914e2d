"""Drawing, uploading and taking home, in a browser."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from app_page import PLAYER_SELECTOR, wait_until
from PIL import Image
from playwright.sync_api import expect

FRUIT = b"""id;mass;width;kind
1;150,5;7,1;apple
2;160;7,4;apple
3;;7;apple
4;90;5,2;lime
5;85,5;5;lime
"""
NASTY_NAMES = ("=1+1", "<img src=x onerror=alert(1)>", "**b** :red[r] www.a.org", '</script>"""')
NASTY = pd.DataFrame(
    {
        NASTY_NAMES[0]: [1.5, 2, 5, 6],
        NASTY_NAMES[1]: [1, 2.5, 5, 7],
        "class": [NASTY_NAMES[2]] * 2 + [NASTY_NAMES[3]] * 2,
    }
)


def get_drawn_points(app):
    return [
        tuple(map(float, point.split("_")))
        for point in app.query.get("points", "").split("~")
        if point
    ]


def wait_for_points(app, expected):
    wait_until(
        lambda: get_drawn_points(app), [pytest.approx(point, abs=0.05) for point in expected]
    )
    app.wait_until_idle()


def test_draw_drag_erase_and_undo(open_app):
    app = open_app("/?data=drawn")
    mouse, corner = app.page.mouse, app.to_pixel(-5, -5)
    mouse.click(*app.to_pixel(-2, -1))
    mouse.click(*app.to_pixel(-3, 2))
    app.click_button("B")
    mouse.click(*app.to_pixel(2, 3))
    wait_for_points(app, [(-2, -1, -1), (-3, 2, -1), (2, 3, 1)])
    app.expect_player(verdict="converged")
    mouse.move(*app.to_pixel(2, 3))
    mouse.down()
    mouse.move(*app.to_pixel(4, -4), steps=4)
    mouse.up()
    app.click_button("Erase")
    mouse.click(*app.to_pixel(-3, 2))
    wait_for_points(app, [(-2, -1, -1), (4, -4, 1)])
    app.click_button("Undo")
    wait_for_points(app, [(-2, -1, -1), (-3, 2, -1), (4, -4, 1)])
    assert app.to_pixel(-5, -5) == pytest.approx(corner, abs=1)
    points = get_drawn_points(app)
    app.page.get_by_role("link", name="Explore").click()
    app.expect_text("as listed")
    assert get_drawn_points(app) == points


def test_drawing_by_touch(open_app):
    app = open_app(
        "/beans?data=drawn-beans", viewport=(390, 844), context_options={"has_touch": True}
    )
    for position in [(0.3, 0.4), (0.8, 1.0)]:
        app.page.touchscreen.tap(*app.to_pixel(*position))
    wait_for_points(app, [(0.3, 0.4), (0.8, 1.0)])


def test_edit_a_dataset_in_a_table_download_it_and_open_it_again(open_app):
    app = open_app("/?data=ten-flowers", viewport=(1280, 1300))
    app.toggle_expander("Data options")
    app.click_button("Edit these points")
    app.expect_query(data="drawn")
    app.toggle_expander("Edit the points in a table")
    grid = app.page.get_by_test_id("stDataFrame")
    expect(grid.locator("table")).to_contain_text("4.8")
    app.type_in_first_cell("4.25")
    expect(grid.locator("table")).to_contain_text("4.25")
    expect(app.page).to_have_url(re.compile("points=4.25_1.4_-1"))
    file = app.download_file("Download the points")
    weights = app.press_keys("End").weights
    app.open_path("/?data=table&pick=2_0_1_0_1&standardise=0&epochs=10")
    app.expect_text("a link cannot carry a file")
    app.upload_file(file)
    app.expect_text("10 of 10 rows")
    app.expect_player(verdict="converged")
    assert app.press_keys("End").weights == weights


def test_an_upload_survives_bad_files_settings_and_pages_and_stays_private(open_app):
    app = open_app("/?data=table")
    app.upload_file(FRUIT)
    app.expect_text("1 left out for a missing value in a chosen column: row 3.")
    app.expect_player(verdict="converged")
    app.expect_text("decimal marks")
    app.upload_file(b"%PDF-1.7 ...", "paper.pdf")
    app.expect_text("is a PDF")
    app.fill_input("Epochs", 7)
    app.expect_query(epochs="7")
    app.expect_player(verdict="converged")
    open_app("/?" + app.page.url.split("?")[1]).expect_text("a link cannot carry a file")
    app.page.get_by_role("link", name="Regression").click()
    app.expect_player(verdict="settled")
    expect(app.page.locator(".lab-main .ytitle")).to_have_text("width")
    app.select_option("Input, x", "width")
    expect(app.page.locator(".lab-main .ytitle")).to_have_text("mass")
    app.page.get_by_role("link", name="Explore").click()
    app.expect_text("Outcome")
    expect(app.page.locator(".lab-main .ytitle")).to_have_text("mass")


def test_a_reading_option_keeps_the_choices_and_shows_its_refusal(open_app):
    app = open_app("/?data=table")
    app.upload_file(FRUIT)
    app.select_option("Class +1", "apple")
    app.expect_query(pick="3_1_2_1_0")
    app.toggle_expander("How the file is read")
    app.select_option("Decimal mark", "Comma: 1.234,5")
    app.select_option("Encoding", "UTF-16")
    expect(app.page.get_by_role("alert")).to_be_in_viewport()
    app.wait_until_idle().page.locator(".st-key-content").evaluate(
        "content => content.scrollIntoView(false)"
    )
    expect(app.page.get_by_role("alert")).to_be_in_viewport(timeout=3000)
    app.expect_player(verdict="converged")
    assert app.query["pick"] == "3_1_2_1_0"


def test_paste_and_settle_an_ambiguity(open_app):
    app = open_app("/beans?data=table-line")
    app.page.get_by_role("button", name="Or paste a table").click()
    app.page.get_by_label("Rows copied").fill("x\ty\n1,500\t2\n2,750\t4\n3,100\t5\n")
    app.click_button("Read")
    app.expect_text("could separate decimals or thousands")
    app.expect_player(rows=0)
    app.press_keys("Escape").click_button("1,5 is one and a half")
    app.expect_player(verdict="settled", rows=3)
    app.expect_query(decimal="comma")


def toggle_preview_row(app, position):
    grid = app.wait_until_idle().page.locator(".st-key-preview").get_by_test_id("stDataFrame")
    grid.locator("td").first.wait_for(state="attached")
    grid.scroll_into_view_if_needed()
    app.wait_for_render()
    grid.click(position={"x": 85, "y": 33 * position + 17}, delay=50)


def test_preview_changes_roles_rows_and_separator(open_app):
    app = open_app("/beans?data=table-line", viewport=(1280, 1300))
    app.upload_and_wait(b"id,u,v,room\n7,1,50,a\n3,2,58,b\n9,4,71,a\n5,7,90,b\n,14,269,\n", "m.csv")
    app.expect_player(rows=4, features='["u"]', target="v")
    toggle_preview_row(app, 2)
    app.expect_player(rows=3)
    expect(app.page.locator(".st-key-preview table")).to_contain_text("excluded by you")
    toggle_preview_row(app, 5)
    app.expect_query(exclude="2", include="5")
    app.expect_player(rows=4)
    app.go_back().expect_player(rows=3)
    app.select_option("Role of column 4", "Feature")
    app.expect_player(features='["u", "room"]')
    app.select_option("Type of column 1", "Number")
    app.wait_until_idle().select_option("Role of column 1", "Target")
    app.expect_player(target="id")
    app.select_option("Separator", "Semicolon")
    app.expect_text("only one column")


def test_url_reopens_the_same_sheet(open_app):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, row_count in (("First", 4), ("Second term", 6)):
            frame = pd.DataFrame({"u": np.arange(row_count) * 1.5, "v": np.arange(row_count) ** 2})
            frame.to_excel(writer, sheet_name=name, index=False)
    app = open_app("/beans?data=table-line")
    app.upload_file(file.getvalue(), "terms.xlsx")
    app.select_option("Sheet", "Second term")
    app.expect_query(sheet="Second term")
    app.expect_player(rows=6)
    other = open_app(app.url.removeprefix(app.base_url))
    other.upload_file(file.getvalue(), "terms.xlsx")
    other.expect_player(rows=6)
    assert (
        other.wait_until_idle().press_keys("End").weights
        == app.wait_until_idle().press_keys("End").weights
    )


def test_names_stay_text_on_the_page_and_in_every_download(open_app, browser, tmp_path):
    app = open_app("/?data=table")
    app.upload_file(NASTY.to_csv(index=False).encode(), "[a](b) www.a.org :smile: *x*.csv")
    app.expect_player(verdict="converged")
    expect(app.page.locator(".lab-main .ytitle")).to_have_text(NASTY_NAMES[1])
    about = app.page.locator(".st-key-about-data .lab-caption")
    assert about.inner_text().startswith("[a](b) www.a.org :smile: *x*.csv")
    assert about.locator("a, em").count() == app.page.locator("img[src=x]").count() == 0
    weights = app.press_keys("End").weights

    table = app.download_file("Every update, as CSV")
    assert table.startswith(b"\xef\xbb\xbf")
    frame = pd.read_csv(io.BytesIO(table))
    assert not any(name[0] in "=+-@" for name in frame.columns)
    assert frame.iloc[-1, -3:].tolist() == pytest.approx(weights)

    script = app.download_file("Python script")
    printed = subprocess.run(
        [sys.executable, "-"], input=script, cwd=tmp_path, capture_output=True, check=True
    )
    assert json.loads(printed.stdout) == pytest.approx(weights)

    (tmp_path / "run.html").write_bytes(app.download_file("Web page"))
    offline = browser.new_context(offline=True)
    page = offline.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "run.html").as_uri())
    expect(page.locator(PLAYER_SELECTOR)).to_have_attribute(
        "data-epoch", "20"
    )  # where it was saved
    expect(page.locator(PLAYER_SELECTOR)).to_have_attribute(
        "data-weights", app.player.get_attribute("data-weights")
    )
    expect(page.locator(".lab-main .ytitle")).to_have_text(NASTY_NAMES[1])
    assert [each for each in requests if not each.startswith(("blob:", "data:"))] == [page.url]
    offline.close()


def test_the_picture_holds_the_line(open_app):
    app = open_app().press_keys("End")
    picture = np.array(Image.open(io.BytesIO(app.download_file("PNG"))).convert("RGB"))
    assert picture.shape[1] >= 1920

    def get_colour(x, y):
        column, row = (3 * (app.to_pixel(x, y) - app.export_origin)).astype(int)
        return picture[row, column].astype(int)

    for x in (1, 3, 7):
        assert get_colour(x, (0.4 + 0.68 * x) / 1.82).max() < 110
    assert get_colour(3, 4.5).min() > 200
    assert get_colour(4.3, 1.1).tolist() == [0, 0x72, 0xB2]  # a setosa, drawn by Plotly


def test_a_link_reopens_the_very_step(open_app):
    app = open_app("/?eta=0.3&shuffle=1&by=update").press_keys("ArrowRight", "ArrowRight")
    app.select_menu_item("Link to this step")
    link = app.page.locator(".lab-share-popover input").input_value()
    other = open_app(link.removeprefix(app.base_url), allow_motion=True)
    other.expect_player(update=2, playing="false")
    assert other.readout == app.readout
