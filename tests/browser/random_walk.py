"""A model-based test driver. It applies each action in a browser and with `apply_action`."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from app_page import wait_until
from samples import VALID_VALUES, build_scene, iter_controls, open_url

from perceptron_ui.state.actions import Action
from perceptron_ui.state.app_state import build_url
from perceptron_ui.state.reducer import apply_action
from perceptron_ui.views.controls import (
    Button,
    Expander,
    Form,
    Grid,
    PageLink,
    Picker,
    Select,
    TextInput,
    Toggle,
)
from perceptron_ui.views.view_model import build_view_model

INSPECTOR_SCRIPT = Path(__file__).with_name("page_inspector.js").read_text("utf-8")
EXTRA_INPUTS = ["2", "3", "0,5", "many"]  # for any field; some are invalid


def get_displayed_value(control):
    match control:
        case Select():
            return control.options[control.value]
        case Button():
            return control.action is not None
        case Grid():
            return None
    return control.value


class RandomWalker:
    def __init__(self, page, base_url, path):
        self.page, self.state, self.step_count = page, open_url(path), 0
        self.history, self.history_index = [self.url], 0
        page.goto(base_url + path)
        self.assert_matches_model()

    @property
    def url(self):
        return build_url(self.state.page, self.state.query)

    def find_controls(self, control_type):
        return [
            control for control in iter_controls(self.state) if isinstance(control, control_type)
        ]

    def assert_matches_model(self):
        """Assert that the URL, the controls and the scene equal those of the view model."""
        self.page.evaluate("idleDetector.waitUntilIdle()")
        self.page.evaluate(INSPECTOR_SCRIPT + ";0")
        scene = build_scene(self.state)
        named_controls = self.find_controls(TextInput | Toggle | Select | Expander | Button | Grid)
        named_controls += [button for form in self.find_controls(Form) for button in form.buttons]
        hidden_names = {
            button.name
            for form in self.find_controls(Form)
            if form.popover_label
            for button in form.buttons
        }
        focus = self.state.settings.focus or scene.default_focus
        panels = [panel for panel in scene.panels[1:] if panel.get("chart_type") == focus]
        large_panel = (panels or scene.panels)[0]
        x_axis = large_panel["figure"]["layout"]["xaxis"]
        expected = {
            "url": self.url,
            "title": build_view_model(self.state).title,
            "controls": {
                control.name: get_displayed_value(control)
                for control in named_controls
                if control.name not in hidden_names
            },
            "links": sorted(link.url for link in self.find_controls(PageLink)),
            "scene": scene.pack().partition(b"\n")[0].decode(),
            "verdict": scene.verdict["text"] if scene.verdict else "",
            "axis": x_axis["title"]["text"] if x_axis.get("visible", True) else "",
        }
        wait_until(lambda: self.page.evaluate("inspector.getSnapshot()"), expected)

    def _log_step(self, step):
        print(step)  # pytest shows the steps before a failure
        self.step_count += 1

    def _call_inspector(self, function, *values):
        return self.page.evaluate(f"inspector.{function}(...{json.dumps(values)})")

    def _click_element(self, *query_args, click_count=1):
        self.page.mouse.click(*self._call_inspector(*query_args), click_count=click_count)

    def _apply_action(self, action):
        self._log_step(action)
        previous_url, self.state = self.url, apply_action(self.state, action)
        if self.url != previous_url:
            self.history[self.history_index + 1 :] = [self.url]
            self.history_index += 1

    def type_text(self, field, text, should_submit=True):
        self._click_element("locatePart", field.name, "input", click_count=3)
        self.page.keyboard.type(text)
        if should_submit:
            self.page.keyboard.press("Enter")
        if text != field.value:
            self._apply_action(field.action._replace(value=text))

    def select_option(self, select, option):
        if isinstance(select, Picker):
            self._click_element("locatePart", select.name, "[role=combobox]")
            self._click_element("locatePart", select.name, "[role=option]", select.options[option])
        else:
            self._click_element("locatePart", select.name, "input")
            wait_until(lambda: self._call_inspector("hasElement", "[role=option]"))
            offset = [*select.options].index(option) - [*select.options].index(select.value)
            # The list is virtualized: only options near the active one are in the DOM.
            for _ in range(abs(offset)):
                if not self._call_inspector("hasElement", "[role=option]", select.options[option]):
                    self.page.keyboard.press("ArrowDown" if offset > 0 else "ArrowUp")
                    self.page.evaluate("idleDetector.waitForFrames(2)")
            self._click_element("locateElement", "[role=option]", select.options[option])
        self._apply_action(select.action._replace(value=option))

    def toggle_control(self, control):
        selector = "summary" if isinstance(control, Expander) else "label > div"
        self._click_element("locatePart", control.name, selector)
        self._apply_action(control.action._replace(value=not control.value))

    def click_button(self, button):
        self._click_element("locatePart", button.name, "button")
        self._apply_action(button.action)

    def click_link(self, link, click_count=1):
        self._click_element("locateElement", "a[data-action]", link.label, click_count=click_count)
        self._apply_action(link.action)

    def navigate_history(self, direction):
        """Go back (-1) or forward (1), without waiting for the server."""
        self._log_step({-1: "Back", 1: "Forward"}[direction])
        self.page.evaluate(f"window.previousUrl = location.href; history.go({direction})")
        wait_until(lambda: self.page.evaluate("location.href !== window.previousUrl"))
        self.history_index += direction
        parts = urlsplit(self.history[self.history_index])
        query = dict(parse_qsl(parts.query))
        self.state = apply_action(
            self.state, Action("navigate", parts.path.removeprefix("./"), query)
        )
        self.history[self.history_index] = self.url

    def reload_page(self):
        self._log_step("Reload")
        self.page.reload()
        self.state = open_url(self.url)
        self.history[self.history_index] = self.url

    def run_steps(self, rng, step_count):
        """Take `step_count` steps from shuffled STEP_FUNCTIONS, so that a short walk uses all."""
        pending_steps = []
        while step_count:
            pending_steps = pending_steps or rng.sample(STEP_FUNCTIONS, len(STEP_FUNCTIONS))
            previous_count = self.step_count
            pending_steps.pop()(self, rng)
            if self.step_count > previous_count:
                self.assert_matches_model()
                step_count -= 1


def _type_text(walker, rng, should_submit=True):
    if fields := walker.find_controls(TextInput):
        field = rng.choice(fields)
        walker.type_text(
            field, rng.choice(VALID_VALUES.get(field.name, []) + EXTRA_INPUTS), should_submit
        )


def _select_option(walker, rng):
    select = rng.choice([item for item in walker.find_controls(Select) if len(item.options) > 1])
    other_options = [option for option in select.options if option != select.value]
    walker.select_option(select, rng.choice(other_options))


def _toggle_control(walker, rng):
    if candidates := walker.find_controls(Toggle | Expander):
        walker.toggle_control(rng.choice(candidates))


def _click_button(walker, rng):
    buttons = [button for button in walker.find_controls(Button) if button.action]
    if candidates := [button for button in buttons if button.action.kind != "download"]:
        walker.click_button(rng.choice(candidates))


def _click_link(walker, rng, click_count=1):
    walker.click_link(rng.choice(walker.find_controls(PageLink)), click_count)


def _double_click_link(walker, rng):
    _click_link(walker, rng, click_count=2)


def _navigate_while_typing(walker, rng):
    _type_text(walker, rng, should_submit=False)
    _click_link(walker, rng)


def _go_back(walker, rng):
    for _ in range(min(walker.history_index, rng.choice([1, 1, 2, 3]))):
        walker.navigate_history(-1)


def _go_forward(walker, rng):
    if walker.history_index == len(walker.history) - 1:
        _go_back(walker, rng)
        if rng.random() < 0.5:
            walker.assert_matches_model()
    if walker.history_index < len(walker.history) - 1:
        walker.navigate_history(1)


def _reload_page(walker, rng):
    walker.reload_page()


STEP_FUNCTIONS = [
    *[_type_text, _select_option, _toggle_control, _go_back] * 2,
    *[_select_option, _click_button, _click_link, _double_click_link],
    *[_navigate_while_typing, _go_forward, _reload_page],
]
