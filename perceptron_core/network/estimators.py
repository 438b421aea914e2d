"""The estimators for multilayer networks. Their update rule is in layers.py."""

import reprlib
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Labels, Progress
from ..descent import Batches, DescentRun, create_run
from ..model import DescentModel
from ..optimizers import Optimizer
from ..validation import as_numbers, as_target_matrix, check_choice, check_range, parse_classes
from .activations import DERIVATIVES, LOSSES, OUTPUTS, get_class_indices
from .layers import NetworkConfig
from .trace import NetworkTrace, encode_labels

InitialWeights = Sequence[ArrayLike] | float | str


class Network(DescentModel[NetworkTrace]):
    """Regression with one or more outputs. `hidden` gives the units in each hidden layer.

    `w0` is "random", one number for every weight but the biases, or a matrix for each layer, with
    a row for each unit, bias first. `batch_size=None` uses all rows in each update.

    >>> Network((), eta=0.1, n_iter=1, w0=0).fit([[2]], [5]).w_[0].tolist()
    [[0.5, 1.0]]
    """

    hidden: Sequence[int]
    activation: str
    output: str
    loss: str
    l2: float
    average: bool
    is_multi_output = True

    def __init__(
        self,
        hidden: Sequence[int] = (4,),
        eta: float = 0.05,
        n_iter: int = 100,
        *,
        activation: str = "tanh",
        output: str = "linear",
        loss: str = "squared",
        batch_size: int | None = 1,
        l2: float = 0.0,
        w0: InitialWeights = "random",
        shuffle: bool = False,
        seed: int = 0,
        bias: bool = True,
        average: bool = True,
        optimizer: str = "sgd",
        momentum: float = 0.0,
        decay: float = 0.0,
    ) -> None:
        self.store_parameters(locals())

    def check_parameters(self) -> None:
        super().check_parameters()
        is_list = isinstance(self.hidden, tuple | list)
        if not is_list or not all(isinstance(n, Integral) and int(n) >= 1 for n in self.hidden):
            raise ValueError(
                "hidden must list the units of each hidden layer, such as (4,), (8, 8) or (), "
                f"not {self.hidden!r}."
            )
        check_choice("activation", self.activation, tuple(DERIVATIVES))
        check_choice("output", self.output, OUTPUTS)
        check_choice("loss", self.loss, LOSSES)
        check_range("l2", self.l2, 0)
        if self.output == "linear" and self.has_classes:
            raise ValueError('Classes need bounded outputs: set output="sigmoid", not "linear".')
        if self.output != "sigmoid" and self.loss == "cross-entropy":
            raise ValueError(
                f'Cross-entropy needs probabilities: set output="sigmoid", not "{self.output}", '
                'or loss="squared".'
            )

    def create_trace(
        self, inputs: Floats, y: ArrayLike, classes: ArrayLike | None, progress: Progress
    ) -> NetworkTrace:
        labels, targets = self.parse_targets(y, len(inputs), classes)
        self._is_y_flat = np.asarray(y).ndim < 2
        run = self.create_run(inputs, targets).train(int(self.n_iter), progress)
        return NetworkTrace.from_run(run, int(self.n_iter), labels)

    def create_run(self, inputs: Floats, targets: Floats) -> DescentRun:
        """Return the untrained run on the rows `[1, x]` and their encoded targets."""
        row_count, sizes = len(inputs), (inputs.shape[1] - 1, *self.hidden, targets.shape[1])
        is_softmax = self.has_classes and sizes[-1] > 1 and self.output == "sigmoid"
        output = "softmax" if is_softmax else self.output
        config = NetworkConfig(
            tuple(map(int, sizes)), self.activation, output, self.loss, float(self.l2),
            self.bias, self.average,
        )  # fmt: skip
        size = min(int(self.batch_size or row_count), row_count)
        batches = Batches(row_count, size, (self.seed,) if self.shuffle else ())
        optimizer, weights = self.create_optimizer(batches.per_epoch), self._create_weights(config)
        run = create_run(config, optimizer, (inputs, targets), batches, weights)
        run.checkpoints[0, 1:] = self._initial_moments
        return run

    def get_final_moments(self) -> tuple[Optimizer, Floats | float]:
        run = self.trace_.run
        return run.optimizer, run.checkpoints[-1, 1:]

    def parse_targets(
        self, y: ArrayLike, row_count: int, classes: ArrayLike | None
    ) -> tuple[Labels | None, Floats]:
        """Return the classes, if there are any, and the target of each output for each row."""
        targets = as_target_matrix(y, row_count)
        if self.loss == "cross-entropy" and not 0 <= targets.min() <= targets.max() <= 1:
            span = f"{targets.min():g} to {targets.max():g}"
            raise ValueError(f"Cross-entropy needs every y to lie between 0 and 1, not {span}.")
        return None, targets

    def _create_weights(self, config: NetworkConfig) -> Floats:
        shapes, w0 = config.shapes, self.w0
        if isinstance(w0, str) and w0 == "random":
            # Two decimals keep a calculation by hand short. A unit with many inputs gets smaller
            # weights, so that it does not start saturated.
            rng = np.random.default_rng([self.seed, 1])
            matrices = [(rng.uniform(-1, 1, s) * min(1, 3 / s[1] ** 0.5)).round(2) for s in shapes]
            for matrix in matrices:
                matrix[:, 0] *= self.bias
        elif isinstance(w0, Real):
            value = as_numbers(float(w0), "w0")
            matrices = [np.tile(value * (np.arange(width) > 0), (n, 1)) for n, width in shapes]
        else:
            is_list = np.iterable(w0) and not isinstance(w0, str)
            matrices = [as_numbers(matrix, "w0") for matrix in w0] if is_list else []
        if [matrix.shape for matrix in matrices] != shapes:
            raise ValueError(
                f'w0 must be "random", one number, or matrices of the shapes {shapes}: '
                f"a row for each unit, bias first. It is {reprlib.repr(w0)}."
            )
        if not self.bias and any(matrix[:, 0].any() for matrix in matrices):
            raise ValueError("w0 has a bias other than 0, but there are none: set bias=True.")
        flat: Floats = np.concatenate([matrix.ravel() for matrix in matrices])
        return flat + 0.0  # turns -0.0 into 0

    @property
    def w_(self) -> list[Floats]:
        """The final weights: a matrix for each layer, with a row for each unit, bias first."""
        return self.trace_.matrices(self.trace_.weights_at(self.trace_.n_steps))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the outputs for each row of `X`, shaped like the `y` that was fitted."""
        _, outputs, is_single = self.evaluate_output_layer(X)
        outputs = outputs[:, 0] if self._is_y_flat else outputs
        return outputs[0] if is_single else outputs

    def evaluate_output_layer(self, X: ArrayLike) -> tuple[Floats, Floats, bool]:
        """Return the last layer's z and outputs, and whether `X` was a single point."""
        trace, (inputs, is_single) = self.trace_, self.prepare_inputs(X)
        z, outputs = trace.forward(trace.weights_at(trace.n_steps), inputs[:, 1:])
        return z[-1], outputs[-1], is_single


class NetworkClassifier(Network):
    """A network for any labels. Two classes share one sigmoid unit; more get a softmax.

    With `hidden=()` it is the sigmoid neuron, or logistic regression.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> NetworkClassifier(eta=0.5).fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    has_classes = True

    def __init__(
        self,
        hidden: Sequence[int] = (4,),
        eta: float = 0.1,
        n_iter: int = 100,
        *,
        activation: str = "tanh",
        output: str = "sigmoid",
        loss: str = "cross-entropy",
        batch_size: int | None = 1,
        l2: float = 0.0,
        w0: InitialWeights = "random",
        shuffle: bool = False,
        seed: int = 0,
        bias: bool = True,
        average: bool = True,
        optimizer: str = "sgd",
        momentum: float = 0.0,
        decay: float = 0.0,
    ) -> None:
        self.store_parameters(locals())

    def predict(self, X: ArrayLike) -> Labels:
        """Return the likeliest label for each row of `X`."""
        z, _, is_single = self.evaluate_output_layer(X)
        labels = self.classes_.take(get_class_indices(z.T))
        return labels[0] if is_single else labels

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the output units' z. Two classes share one, which is positive for the second."""
        z, _, is_single = self.evaluate_output_layer(X)
        z = z[:, 0] if z.shape[1] == 1 else z
        return z[0] if is_single else z

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return, for each row of `X`, the probability of each of `classes_`."""
        _, outputs, is_single = self.evaluate_output_layer(X)
        if self.trace_.config.output == "bipolar":
            outputs = (outputs + 1) / 2
        outputs = np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs
        probabilities: Floats = outputs / outputs.sum(axis=1, keepdims=True).clip(1e-300)
        return probabilities[0] if is_single else probabilities

    def parse_targets(
        self, y: ArrayLike, row_count: int, classes: ArrayLike | None
    ) -> tuple[Labels | None, Floats]:
        distinct, labels = parse_classes(y, row_count, classes)
        return distinct, encode_labels(labels, distinct, self.output)
