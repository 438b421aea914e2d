"""How one neuron learns, in NumPy alone. Start reading at textbook.py, then linear/."""

from .analysis.outcomes import judge, judge_network
from .analysis.pocket import pocket
from .analysis.separability import separation
from .analysis.sweeps import sweep_rates, sweep_seeds
from .datasets import get_beans
from .experiment import Experiment
from .linear.delta import Adaline, DeltaRule
from .linear.hebb import Hebb
from .linear.multiclass import MulticlassPerceptron
from .linear.perceptron import Perceptron
from .model import NotFittedError
from .network.estimators import Network, NetworkClassifier
from .scaling import standardise
from .trace import Trace

__all__ = [
    "Adaline",
    "DeltaRule",
    "Experiment",
    "Hebb",
    "MulticlassPerceptron",
    "Network",
    "NetworkClassifier",
    "NotFittedError",
    "Perceptron",
    "Trace",
    "get_beans",
    "judge",
    "judge_network",
    "pocket",
    "separation",
    "standardise",
    "sweep_rates",
    "sweep_seeds",
]
