"""What the app lets a user request. The core has no such limits."""

from perceptron_core.analysis.suggestions import Limits

MIN_RATE, MAX_RATE = 1e-8, 10.0  # Adaline on raw penguins diverges above 1e-7
MIN_SLIDER_RATE = 0.00001  # a lower rate must be typed
MIN_DEFAULT_RATE = 0.0001  # of defaults and of the rate sweep. Stored links rely on it.
MAX_EPOCHS = 10_000
MAX_CLASSES = 10  # the player has a colour and a marker for each
MAX_LAYERS, MAX_UNITS = 3, 8  # hidden layers, and units in each
MAX_VISITS = 5_000_000  # rows times epochs, in one run
UPDATE_COST = 25  # row visits of a fast path that take as long as one update in a Python loop
MAX_SWEEP_VISITS = 10 * MAX_VISITS
MAX_EVALUATIONS = 50_000_000  # weight vectors times rows, where misclassified points are counted
MAX_POCKET_EVALUATIONS = 100_000  # weight vectors
MAX_SCENE_BYTES = 2_000_000
MAX_CSV_ROWS = 1_000_000  # Excel shows no more than 1,048,576
MAX_CSV_CELLS = 12 * MAX_CSV_ROWS


def get_max_epochs(epoch_cost: int, max_visits: int = MAX_VISITS) -> int:
    return max(1, min(MAX_EPOCHS, max_visits // max(epoch_cost, 1)))


def get_suggestion_limits(epoch_cost: int) -> Limits:
    return Limits(MIN_DEFAULT_RATE, MAX_RATE, get_max_epochs(epoch_cost))
