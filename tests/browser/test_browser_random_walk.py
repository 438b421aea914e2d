"""Random sequences of actions. The variables WALK_SEED and WALK_STEPS set the seed and length."""

import os
import random

import pytest
from browser.firefox import launch_firefox
from browser.random_walk import RandomWalker

from perceptron_ui.registry import REGISTRY
from perceptron_ui.views.controls import PageLink

SEED, STEP_COUNT = int(os.environ.get("WALK_SEED", 0)), int(os.environ.get("WALK_STEPS", 30))


@pytest.mark.parametrize("round_trip_ms", [0, 400])
def test_random_walk_matches_the_view_model(create_app, proxy, round_trip_ms):
    walker = RandomWalker(create_app(proxy.url).page, proxy.url, "/?epochs=7")
    proxy.round_trip_seconds = round_trip_ms / 1000
    walker.run_steps(random.Random(SEED + round_trip_ms), STEP_COUNT)


def test_firefox_navigates_back_from_every_page_and_passes_a_random_walk(proxy):
    with launch_firefox() as tab:
        walker = RandomWalker(tab, proxy.url, "/")
        for page in list(REGISTRY.pages)[1:]:
            links = walker.find_controls(PageLink)
            walker.click_link(next(link for link in links if link.action.name == page))
            walker.assert_matches_model()
            walker.navigate_history(-1)
            walker.assert_matches_model()
        walker.run_steps(random.Random(SEED + 1), STEP_COUNT // 2)
