import json

import numpy as np
import pytest
from samples import build_scene, open_url

from perceptron_ui.scenes import partial
from perceptron_ui.scenes.scene import Scene


@pytest.fixture
def record_scenes(monkeypatch):
    """Return a function that gives the partial scenes of a URL, then its final scene."""
    monkeypatch.setattr(Scene, "pack", lambda scene: scene)

    def record(url, interval_seconds=1e9):
        monkeypatch.setattr(partial, "INTERVAL_SECONDS", interval_seconds)
        with partial.receive_partial_scenes((scenes := []).append):
            scenes.append(build_scene(open_url(url)))
        return scenes

    return record


def get_weights_by_update(scene):
    arrays = scene.arrays
    is_update = arrays["is_update"] == 1
    weights = arrays["weights"][arrays["after"][is_update]]
    return dict(zip(arrays["update"][is_update].tolist(), weights, strict=True))


def get_epoch_axes(scene):
    panels = (panel for panel in scene.panels if panel["chart_type"] == "curves")
    return json.dumps([panel["figure"]["layout"]["xaxis"] for panel in panels])


def test_a_long_run_publishes_prefixes_of_itself_without_a_verdict(record_scenes):
    *prefixes, final = record_scenes("/network?data=spirals&probe=1_1")
    assert [scene.arrays["step"][-1] / scene.per_epoch for scene in prefixes] == [1, 62]
    assert (final.is_partial, bool(final.verdict)) == (False, True)
    expected = get_weights_by_update(final)
    for scene in prefixes:
        assert (scene.is_partial, scene.verdict, scene.probe) == (True, None, None)
        assert get_epoch_axes(scene) == get_epoch_axes(final) != "[]"
        actual = get_weights_by_update(scene)
        assert len(updates := actual.keys() & expected.keys()) > 20
        assert all(np.array_equal(actual[update], expected[update]) for update in updates)


def test_a_short_run_is_published_only_if_its_verdict_is_slow(record_scenes):
    url = "/network?data=circles&epochs=2"
    assert len(record_scenes(url)) == 1
    whole_run, final = record_scenes(url, interval_seconds=0)
    assert (whole_run.is_partial, whole_run.verdict) == (True, None)
    assert np.array_equal(whole_run.arrays["weights"], final.arrays["weights"])


def test_nothing_is_built_without_a_listener():
    assert not partial.publish_partial_scene(pytest.fail, is_throttled=False)


def test_the_lesson_publishes_no_scene_that_lacks_its_own_changes(record_scenes):
    assert len(record_scenes("/lesson?screen=hidden&answer=shown", interval_seconds=0)) == 1
