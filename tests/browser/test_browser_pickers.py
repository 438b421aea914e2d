"""The dataset gallery, pinned settings, the chapter list and the Share menu."""

import pytest
from playwright.sync_api import expect

IS_CLIPPED = """(node) => [node, ...node.children].some((part) =>
  part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 3)"""


def test_gallery_works_by_keyboard(open_app):
    app = open_app()
    combobox = app.page.get_by_role("combobox", name="Dataset")
    app.page.get_by_role("link", name="Learn how").focus()
    app.press_keys("Tab").press_keys("ArrowDown")
    expect(app.page.get_by_role("option", name="Iris flowers")).to_be_focused()
    app.press_keys("ArrowRight", "Escape")
    expect(combobox).to_be_focused()
    app.press_keys("Enter").press_keys("x", "Enter").expect_query(data="xor")
    expect(app.wait_until_idle().page.get_by_role("listbox")).to_be_hidden()
    expect(combobox).to_be_focused()
    expect(combobox).to_contain_text("XOR gate")
    app.go_back()
    expect(combobox).to_contain_text("Iris flowers")


@pytest.mark.parametrize("viewport", [(1280, 720), (390, 844)])
def test_gallery_fits_the_viewport_and_draws_every_thumbnail(open_app, viewport):
    app = open_app("/network", viewport=viewport)
    app.page.get_by_role("combobox", name="Dataset").click()
    expect(app.page.get_by_role("listbox")).to_be_in_viewport(ratio=1)
    assert app.page.locator(".lab-options use").count() > 20
    app.page.wait_for_function(
        """[...document.querySelectorAll(".lab-options use")].every((use) => use.getBBox().width
          || use.getBBox().x)"""
    )


def test_pinned_setting_joins_the_bar_and_survives_a_reload(open_app):
    app = open_app("/network?present=1")
    app.select_option("Pin a setting", "Batch size")
    app.expect_query(pin="batch-size")
    app.page.reload()
    app.wait_until_idle().fill_input("Batch size", 25)
    app.expect_query(batch_size="25", pin="batch-size")
    app.wait_until_idle().select_option("Pin a setting", "Batch size")
    expect(app.page.locator("[data-setting=batch_size]")).to_have_count(0)


def test_longest_chapter_title_is_whole_at_every_size(open_app):
    app = open_app("/lesson?screen=slope&present=1")
    combobox = app.page.get_by_role("combobox", name="Chapter")
    for size in ((390, 844), (1024, 768), (1280, 720), (1920, 1080)):
        app.resize_viewport(*size)
        expect(combobox).to_contain_text("slope and gradient descent")
        assert not combobox.evaluate(IS_CLIPPED), size


def test_share_menu_has_three_entries(open_app):
    app = open_app()
    app.click_button("Share")
    entries = app.page.locator(".lab-menu > div button:visible")
    expect(entries).to_have_text(["Link to this step", "Picture or video", "Download a file"])


def test_hint_button_takes_a_click_that_also_commits_typing(open_app):
    app = open_app()
    app.page.get_by_label("Epochs", exact=True).fill("7")
    app.page.get_by_role("button", name="Try a random start").hover()
    app.page.mouse.down()
    app.expect_query(epochs="7")
    app.wait_until_idle().page.mouse.up()
    app.expect_query(epochs="7", start="random")
