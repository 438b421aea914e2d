"""A run that a student calculates by hand, and the number of steps answered so far."""

import hashlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_core import Trace

from ..state.app_state import AppState
from .progress import get_run_scope
from .question import Question
from .questions import create_question


def get_last_step(trace: Trace) -> int:
    """Return the step at which an exercise ends: after the first epoch without an update."""
    clean_epoch = trace.clean_epoch
    return clean_epoch * trace.steps_per_epoch if clean_epoch else trace.n_steps


class Exercise:
    def __init__(self, run: AppState, answered: int) -> None:
        self.run = run
        self.per_epoch = 1 if run.experiment.batch else len(run.data.y)
        # Each action trains again, so train only to the next epoch, which has any next update.
        self.epochs = min(run.settings.epochs, answered // self.per_epoch + 2)
        self.trace: Trace = replace(run.experiment, n_iter=self.epochs).run()
        self.answered = min(answered, get_last_step(self.trace))
        self.is_finished = self.answered == get_last_step(self.trace)

    @cached_property
    def id(self) -> str:
        """Identifies the question. Each answer carries it, so that a late answer is ignored."""
        run = hashlib.sha256(repr(get_run_scope(self.run)).encode()).hexdigest()[:8]
        return f"{run}-{self.answered}"

    @cached_property
    def question(self) -> Question:
        return create_question(self.trace, self.run, self.answered + 1)

    @property
    def update_count(self) -> int:
        return int(self.trace.count_updates(np.array([self.answered]))[0])

    def get_update_step(self, number: int) -> int:
        """Return the step of update `number`: 0 for 0, and the last step if there is none."""
        if number > self.trace.n_updates:
            return get_last_step(self.trace)
        return int(self.trace.get_update_steps(np.array([number]))[0]) if number else 0

    @property
    def skip_target(self) -> int:
        """The step before the next mistake or, if every step is an update, the epoch's end."""
        if not self.trace.is_mistake_driven:
            return (self.answered // self.per_epoch + 1) * self.per_epoch
        number = self.update_count + 1
        return self.get_update_step(number) - (number <= self.trace.n_updates)
