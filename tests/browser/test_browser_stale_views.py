"""A scene that finishes decompressing late never replaces a newer one."""

# `delay.isArmed = true` suspends the next scene's decompression until `delay.resume()`.
# `delay.messages = []` buffers messages from the next scene on, until `delay.deliver()`.
DELAY_SCRIPT = """{
  const delay = (window.delay = {});
  window.DecompressionStream = class extends DecompressionStream {
    get readable() {
      if (!delay.isArmed) return super.readable;
      delay.isArmed = false;
      const flush = () => new Promise((resolve) => { delay.resume = resolve; });
      return super.readable.pipeThrough(new TransformStream({ flush }));
    }
  };
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", (event) => {
        const isScene = new TextDecoder().decode(event.data).includes('"playback"');
        if (!delay.messages || !(isScene || delay.messages.length)) return;
        event.stopImmediatePropagation();
        delay.messages.push(event.data);
      });
      delay.deliver = () => {
        const { messages } = delay;
        delay.messages = undefined;
        for (const data of messages) this.dispatchEvent(new MessageEvent("message", { data }));
      };
    }
  };
}"""


def delay_decompression(app, action):
    app.page.evaluate("delay.isArmed = true")
    action()
    app.page.wait_for_function("!!delay.resume")


def test_late_scene_does_not_replace_a_newer_one(open_app):
    app = open_app(init_script=DELAY_SCRIPT)
    delay_decompression(app, lambda: app.fill_input("Learning rate η", 0.2))
    app.fill_input("Learning rate η", 0.5)
    assert app.wait_until_idle().press_keys("End").weights == [-2, -3.4, 9.1]

    app.page.evaluate("delay.resume()")
    app.wait_for_render()
    assert app.weights == [-2, -3.4, 9.1]


def test_late_lesson_view_does_not_undo_later_key_presses(open_app):
    app = open_app("/lesson?screen=input", init_script=DELAY_SCRIPT).wait_for_lesson_views()
    delay_decompression(app, lambda: app.click_button("Next"))

    # Python has acknowledged the action, but the resulting scene is still in flight.
    app.page.evaluate("delay.messages = []")
    app.press_keys("PageDown", "PageDown", "PageDown").expect_query(screen="rate", answer="shown")
    app.page.wait_for_function("delay.messages.length")
    assert (weights := app.weights) != [0, 0.5]

    for resume_script in ("delay.resume()", "delay.deliver()"):
        app.page.evaluate(resume_script)
        app.wait_for_render()
        assert app.weights == weights
    assert app.wait_until_idle().weights == weights
