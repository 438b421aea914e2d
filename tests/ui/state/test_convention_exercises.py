"""Exam questions in other courses' conventions, typed into a URL."""

import numpy as np
import pytest
from equations import check_equations, fill_template
from numpy.testing import assert_allclose
from samples import (
    ALL_EXPANDERS,
    build_read_only_scene,
    build_scene,
    get_page_text,
    iter_controls,
    open_url,
)
from sklearn import linear_model

from perceptron_core import Perceptron, datasets
from perceptron_ui.practice.page import find_exercise
from perceptron_ui.state.actions import Action
from perceptron_ui.state.reducer import apply_action

TYPED = "rule=network&activation=sigmoid&output=sigmoid&loss=squared&standardise=0&shuffle=0"
TYPED += "&start=hand&epochs=2&data=drawn"
# A query, a step, and the weights after it as an independent plain loop gives them.
QUESTIONS = {
    "momentum": (
        "points=1_1_0~1_0_1&eta=0.5&momentum=0.8&hidden=1&weights=0.2_-0.3_0.5_-0.1_0.4",
        2,
        "0.194092 -0.305908 0.488492 -0.157356 0.357747",
    ),
    "no-biases": (
        "data=drawn-beans&points=0.4_0.8_0.9&eta=1&bias=0&hidden=2"
        "&weights=0_0.2_0.7_0_-0.5_0.3_0_0.6_-0.4",
        2,
        "0 0.209667 0.719333 0 -0.506448 0.287104 0 0.711827 -0.31318",
    ),
    "summed-batch": (
        "points=1_0_1~0_1_0~1_1_1&eta=1&bias=0&hidden=0&batch_size=0&average=0&weights=0_0.3_-0.2",
        2,
        "0 0.711284 -0.203096",
    ),
    "bipolar": (
        "points=1_-1_-1&eta=0.2&activation=bipolar&output=bipolar&hidden=2"
        "&weights=0.1_0.5_-0.2_-0.3_0.2_0.6_0.2_-0.4_0.3",
        1,
        "0.116649 0.516649 -0.216649 -0.312942 0.187058 0.612942 0.102712 -0.436964 0.332725",
    ),
    "no-half": (
        "data=drawn-beans&points=2_1.5&eta=0.05&output=linear&loss=sum-of-squares&hidden=2"
        "&weights=0.2_-0.5_-0.1_0.3_0.1_0.4_-0.6",
        1,
        "0.214113 -0.471773 -0.123258 0.253484 0.264947 0.451138 -0.497327",
    ),
    "single-row": (
        "points=1_0_1&eta=0.4&hidden=2&weights=0.1_0.4_-0.3_0.2_-0.6_0.5_-0.3_0.7_0.2",
        1,
        "0.107255 0.407255 -0.3 0.202119 -0.597881 0.5 -0.255895 0.727454 0.2177",
    ),
}
FIXED_THRESHOLD = "data=or&form=binary&threshold=1&learn_bias=0&eta=0.2&epochs=4"
FIXED_THRESHOLD += "&start=hand&b=-0.5&w1=-0.1&w2=0.2"
MARGIN = "data=drawn&points=1_1_1~1_-1_1~-1_1_1~-1_-1_-1&form=label&margin=1.5&eta=1&epochs=2"


def get_weights(scene):
    """Return the weights at the start and after each step."""
    return scene.arrays["weights"][np.unique(scene.arrays["after"])]


def get_lines(scene, frame):
    return [line for line, _ in scene.cases[scene.arrays["case"][frame]]["lines"]]


def submit_answer(state, numbers):
    texts = tuple(f"{number:.4f}" for number in numbers)
    return apply_action(state, Action("check", find_exercise(state).id, texts))


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_network_question_gives_its_known_weights_and_true_equations(name):
    query, step, expected = QUESTIONS[name]
    state = open_url(f"/network?{TYPED}&batch_size=1&{query}", open_expanders=ALL_EXPANDERS)
    scene = build_scene(state)
    assert not state.notices
    assert list(iter_controls(state))
    weights = get_weights(scene)[step - 1 : step + 1]
    assert_allclose(weights[1], np.array(expected.split(), float), atol=1e-6)
    values = np.r_[*weights, scene.arrays["numbers"][step - 1]]
    templates = [line for unit in scene.units for line in unit["lines"] + unit["weight_lines"]]
    lines = [fill_template(line, values) for line in templates + scene.summary]
    assert {"z", "δ", "loss"} <= check_equations(lines, 1e-9).keys()
    assert any("bias" in line for line in lines) == state.has_bias
    assert any("sum(" in line for line in lines) == (name == "summed-batch")


@pytest.mark.parametrize("name", sorted(QUESTIONS.keys() - {"summed-batch"}))
def test_practice_asks_a_students_own_backpropagation_question(name):
    query, step, expected = QUESTIONS[name]
    state = open_url(f"/practice?{TYPED}&{query}&answered={step - 1}")
    question = find_exercise(state).question
    assert build_scene(state).kind == "network"
    assert question.answer[-1] == pytest.approx(float(expected.split()[1]), abs=1e-6)
    assert ("v of" in get_page_text(state)) == (name == "momentum")
    assert submit_answer(state, question.answer).settings.answered == step
    assert submit_answer(state, question.answer + 0.01).settings.answered == step - 1


def test_practice_asks_the_sigmoid_neuron_for_no_hidden_delta():
    question = find_exercise(open_url("/practice?data=and&rule=sigmoid")).question
    assert dict(zip(question.names, question.answer, strict=True)) == {
        "ŷ": 0.5,
        "δ ŷ": -0.5,
        "x₁→ŷ": 0,
    }


def test_practice_gives_the_velocity_and_notices_a_forgotten_momentum():
    state = open_url(
        "/practice?data=drawn-beans&points=1_2~2_3&bias=0&eta=0.1&momentum=0.5&answered=1"
    )
    # From w = 0.5: v = 0.15 and w = 0.65. Then g = -3.4, and v = 0.075 + 0.34.
    assert "v of w₁\u00a0=\u00a00.15" in get_page_text(state)
    assert "v ← 0.5 × v − η × g" in get_page_text(state)
    assert "plain gradient descent" in get_page_text(submit_answer(state, [0.99]))
    assert submit_answer(state, [1.065]).settings.answered == 2


def test_practice_does_not_offer_a_run_that_it_would_change():
    def list_buttons(url):
        state = apply_action(open_url(url), Action("page", "practice"))
        return [c.name for c in iter_controls(state) if getattr(c, "name", "").startswith("from-")]

    assert list_buttons("/beans?momentum=0.5") == ["from-beans"]
    assert list_buttons(f"/network?{TYPED}&batch_size=1&{QUESTIONS['bipolar'][0]}") == [
        "from-network"
    ]
    assert list_buttons("/beans?optimizer=adam") == list_buttons("/beans?batch_size=5") == []


def test_a_fixed_threshold_is_never_shown_to_change():
    scene = build_read_only_scene(open_url(f"/?{FIXED_THRESHOLD}"))
    expected = [(0.1, 0.4), (0.3, 0.6), (0.5, 0.6), (0.5, 0.6)]
    assert get_weights(scene)[4::4].tolist() == [[-0.5, *w] for w in expected]
    assert_allclose(scene.arrays["change"][1:], np.diff(get_weights(scene), axis=0))
    assert get_lines(scene, 2)[-1] == "change = 0.2 × (1 − 0) × x, but θ is fixed"


def test_a_hopeless_fixed_threshold_suggests_learning_it():
    state = open_url("/?data=and&learn_bias=0")
    verdict = build_scene(state).verdict
    assert "perhaps not with this fixed bias" in verdict["text"]
    after = apply_action(state, verdict["suggestions"][-1]["action"])
    assert (after.settings.learn_bias, build_scene(after).verdict["code"]) == (True, "converged")


def test_a_margin_updates_on_a_correct_point_and_says_why():
    state = open_url(f"/?{MARGIN}", open_expanders=ALL_EXPANDERS)
    scene = build_read_only_scene(state)
    assert get_weights(scene)[[4, 8]].tolist() == [[2, 2, 2]] * 2
    assert get_lines(scene, 2)[1:] == [
        "z > 0 predicts +1; the class is +1: correct",
        "z ≤ 1.5, so change = 1 × 1 × x",
    ]
    assert get_lines(scene, 8)[2] == "z < −1.5: beyond the margin, so no change"
    assert "Only if y × z ≤ 1.5:" in get_page_text(state)
    assert "Novikoff" not in scene.overlay_notes["margin"]


def test_practice_grades_a_margin_and_a_fixed_threshold():
    state = open_url(f"/practice?{MARGIN}&answered=1")
    assert "margin of 1.5" in get_page_text(
        apply_action(state, Action("no-mistake", find_exercise(state).id))
    )
    assert submit_answer(state, [2, 2, 0]).settings.answered == 2
    state = open_url(f"/practice?{FIXED_THRESHOLD}&answered=1")
    assert "θ: it is fixed" in get_page_text(submit_answer(state, [0.3, -0.1, 0.4]))
    assert submit_answer(state, [0.5, -0.1, 0.4]).settings.answered == 2


@pytest.mark.parametrize("rule", ["perceptron", "adaline", "hebb", "sigmoid"])
def test_one_class_is_trained_on_only_from_given_weights(rule):
    url = f"/?data=drawn&points=1_2_-1&rule={rule}&standardise=0"
    assert build_scene(open_url(url)).kind == "slides"
    scene = build_scene(open_url(f"{url}&start=hand&w1=1&weights=0_1_0"))
    assert get_weights(scene)[1, 1] < 1


def test_a_neurons_missing_bias_does_not_remove_a_networks():
    assert open_url("/network?data=beans&standardise=0").has_bias
    state = apply_action(open_url("/?bias=0"), Action("page", "network"))
    assert apply_action(state, Action("choose", "data", "xor")).has_bias


def test_the_scikit_learn_preset_trains_and_predicts_as_scikit_learn_does():
    X, y = datasets.gate("or")
    reference = linear_model.Perceptron(max_iter=20, shuffle=False, tol=None).fit(X, y)
    assert reference.decision_function([[0.5, 0]]) == 0
    url = "/?data=or&form=label&tie=mistake&eta=1&epochs=20&probe=0.5_0"
    preset, li_hang = (build_scene(open_url(url + book)) for book in ("&book=scikit-learn", ""))
    for scene in (preset, li_hang):
        assert get_weights(scene)[-1].tolist() == [*reference.intercept_, *reference.coef_[0]]
    assert (preset.probe["label"], li_hang.probe["label"]) == ("off", "on")
    assert get_lines(preset, 1)[1:] == [
        "z = 0 predicts −1; the class is −1: correct",
        "z ≥ 0, so change = 1 × (−1) × x",
    ]
    model = Perceptron(1, 20, form="label", tie="negative-update").fit(X, y)
    assert model.predict([0.5, 0]) == reference.predict([[0.5, 0]])[0] == -1
