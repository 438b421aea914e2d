"""The first frame is drawn before Plotly has loaded, and nothing moves when it has."""

import pytest
from app_page import CANVAS_LOG_SCRIPT, wait_until
from playwright.sync_api import expect

GET_FRAME_LAYERS = """() => [...document.querySelectorAll(".lab-frame-layer")]
  .map((canvas) => canvas.toDataURL())"""
GET_PLACEHOLDER_TEXTS = """() => getCanvasLog(".lab-main .lab-static-layer").texts
  .map(({ text }) => text).filter(Boolean).sort()"""
GET_PLOTLY_TEXTS = """() => [...document.querySelectorAll(
    ".lab-main :is(.xtick, .ytick, .g-xtitle, .g-ytitle, .annotation) text")]
  .map((node) => node.textContent).filter(Boolean).sort()"""


def open_without_plotly(create_app, server, path, **options):
    """Return the app at its first final scene, and Plotly's request, which is still pending."""
    app, routes = create_app(server.url, init_script=CANVAS_LOG_SCRIPT, **options), []
    app.page.route("**/plotly.js", lambda route: routes.append(route))
    app.page.goto(server.url + path)
    app.page.wait_for_selector("[data-test-script-state=notRunning] [data-partial=false]")
    wait_until(lambda: app.wait_for_render() or len(routes), 1)
    app.page.evaluate("document.fonts.ready.then(() => idleDetector.waitForFrames(10))")
    return app, routes[0]


@pytest.mark.parametrize(
    "path", ["/?data=penguins&step=500", "/?view=vector&step=150", "/beans?step=100"]
)
def test_nothing_moves_when_plotly_arrives(create_app, server, path):
    app, route = open_without_plotly(create_app, server, path)
    layers, texts = map(app.page.evaluate, (GET_FRAME_LAYERS, GET_PLACEHOLDER_TEXTS))
    route.continue_()
    app.wait_until_idle()
    assert app.page.evaluate(GET_FRAME_LAYERS) == layers
    assert app.page.evaluate(GET_PLOTLY_TEXTS) == texts != []
    assert app.page.evaluate(GET_PLACEHOLDER_TEXTS) == []


def test_a_run_plays_without_plotly_and_the_next_one_loads_it_again(create_app, server):
    app, route = open_without_plotly(create_app, server, "/", allow_motion=True)
    route.abort()
    expect(app.player).not_to_have_attribute("data-update", "0")
    app.page.unroute_all()
    app.fill_input("Epochs", 12)
    expect(app.page.locator(".lab-main .scatterlayer .point")).to_have_count(100)
