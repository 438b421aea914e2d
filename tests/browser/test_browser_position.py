"""A link, a saved page and Back all return to the same step, sliders and view."""

import pytest
from app_page import open_html_file
from playwright.sync_api import expect

GET_POSITION = """() => {
  const player = document.querySelector(".lab-player");
  const getTexts = (selector) => [...player.querySelectorAll(selector)].map((n) => n.textContent);
  const { xaxis, yaxis } = player.querySelector(".lab-main .lab-figure").layout;
  return {
    texts: getTexts(".lab-heading, .lab-sliders b, .lab-menu [aria-pressed=true]"),
    weights: player.dataset.weights,
    playing: player.dataset.playing,
    axes: [...xaxis.range, ...yaxis.range].map((edge) => edge.toPrecision(8)),
  };
}"""


def get_position(app):
    app.wait_for_render()
    return app.page.evaluate(GET_POSITION)


def open_shared_link(open_app, app):
    url = (
        app.select_menu_item("Link to this step")
        .page.locator(".lab-share-popover input")
        .input_value()
    )
    recipient = open_app(url.removeprefix(app.base_url), allow_motion=True)
    expect(recipient.page.locator(".lab-warning:visible")).to_have_count(0)
    return recipient


@pytest.mark.parametrize(
    ("url", "step_count"),
    [
        ("/network?data=negnevitsky", 1),
        ("/network?data=negnevitsky", 11),
        ("/lesson?screen=changes&answer=shown", 1),
        ("/lesson?screen=rosenblatt&answer=a", 3),
        ("/practice?data=ten-flowers&answered=7", -2),
    ],
)
def test_shared_url_opens_at_the_same_step(open_app, url, step_count):
    app = open_app(url)
    for _ in range(abs(step_count)):
        app.click_button("Step forward" if step_count > 0 else "Step back")
    assert get_position(open_shared_link(open_app, app)) == get_position(app)


@pytest.mark.parametrize(("screen", "label"), [("and", "w₁"), ("by-hand", "w")])
def test_shared_lesson_url_keeps_its_sliders(open_app, screen, label):
    app = open_app(f"/lesson?screen={screen}")
    initial = get_position(app)
    app.page.get_by_label(label, exact=True).fill("1")
    assert get_position(open_shared_link(open_app, app)) == get_position(app) != initial


def test_step_parameter_does_not_reveal_an_unanswered_question(open_app):
    open_app("/lesson?screen=rosenblatt&step=500").expect_player(epoch=0)


def test_saved_page_opens_within_the_forward_pass(open_app, browser, tmp_path):
    app, path = (
        open_app("/network?data=negnevitsky").press_keys("ArrowRight"),
        tmp_path / "run.html",
    )
    path.write_bytes(app.download_file("Web page"))
    with open_html_file(browser, path, allow_motion=True) as saved:
        assert get_position(saved) == get_position(app)


@pytest.mark.parametrize(
    "navigate",
    [
        lambda app: app.click_link("Regression"),
        lambda app: app.select_option("Dataset", "AND gate"),
        lambda app: app.page.mouse.click(*app.to_pixel(5, 3)),
    ],
    ids=["page", "dataset", "click"],
)
def test_back_restores_the_step_the_view_and_the_zoom(open_app, navigate):
    app = open_app("/?by=update&step=3").select_menu_item("The neuron")
    app.drag_mouse((4, 4), (6.5, 1))
    expected, url = get_position(app), app.url
    navigate(app)
    app.page.wait_for_function("(url) => location.href !== url", arg=url)
    assert get_position(app.wait_until_idle()) != expected
    assert get_position(app.go_back()) == expected


def test_back_restores_a_position_within_the_forward_pass(open_app):
    app = open_app("/network?data=negnevitsky").press_keys("ArrowRight", "ArrowRight")
    expected = get_position(app)
    assert get_position(app.click_link("Regression").go_back()) == expected


def test_pngs_of_two_runs_have_different_names(open_app):
    names = set()
    for app in (open_app(), open_app("/?eta=0.2")):
        with app.page.expect_download() as download:
            app.select_menu_item("PNG")
        names.add(download.value.suggested_filename)
    assert len(names) == 2
