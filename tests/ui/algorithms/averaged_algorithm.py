"""The algorithm that test_extension_recipe.py adds. It would be in perceptron_ui/algorithms/."""

from averaged_estimator import AveragedPerceptron

from perceptron_ui.algorithms.perceptron import PerceptronAlgorithm


class AveragedAlgorithm(PerceptronAlgorithm):
    estimator_class = AveragedPerceptron
    extra_settings = ()

    def describe_outcome(self, state, trace, outcome):
        summary = super().describe_outcome(state, trace, outcome)
        sentence = state.translate("verdict.averaged", wrong=trace.wrong_per_epoch[-1])
        return summary._replace(sentences=[*summary.sentences, sentence])

    def generate_script(self, state, trace):
        script = super().generate_script(state, trace)
        return script._replace(
            definitions=[*script.definitions, f"total, count = 0 * w, -{trace.burn_in}"],
            loop=[*script.loop, "    count += 1", "    total = total + w * (count > 0)"],
            results={**script.results, "(total / count if count > 0 else w)": ""},
        )
