"""Records the scenes that the player shows, partial ones included."""

# Records [is partial, epoch, verdict] for each scene that the player shows.
SCENE_LOG_SCRIPT = """
window.sceneLog = [];
new MutationObserver(([{ target: { dataset } }]) =>
  sceneLog.push([dataset.partial === "true", +dataset.epoch, dataset.verdict]),
).observe(document, { subtree: true, attributeFilter: ["data-scene"] });
"""


def take_scene_log(app):
    return app.page.evaluate("sceneLog.splice(0)")


def assert_shown_while_training(log, final_epoch):
    *partial_entries, (is_partial, epoch, verdict) = log
    assert partial_entries
    assert all(entry[0] and entry[1] <= final_epoch and not entry[2] for entry in partial_entries)
    assert (is_partial, epoch, bool(verdict)) == (False, final_epoch, True)
