"""The question that an audit is asked, as one record."""

import secrets
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self

from foldwise._input.arguments import is_integer, one_of
from foldwise._input.spans import Span
from foldwise._scoring.binding import DEFAULT_THRESHOLD
from foldwise._scoring.losses import Loss, LossLike
from foldwise._scoring.metrics import MetricLike


class Question(Enum):
    """The rows that the model will meet. The values are what a caller passes as `predict`."""

    SAME_POPULATION = "same_population"
    NEW_GROUPS = "new_groups"
    FUTURE = "future"
    FUTURE_NEW_GROUPS = "future_new_groups"
    NEW_PLACES = "new_places"

    @classmethod
    def read(cls, predict: Any) -> Self:
        """The question that a caller means, whatever the letter case and outer spaces."""
        names = tuple(question.value for question in cls)
        return cls(one_of("predict", str(predict).strip().lower(), names))

    @property
    def holds_out_groups(self) -> bool:
        return self in (Question.NEW_GROUPS, Question.FUTURE_NEW_GROUPS)

    @property
    def looks_ahead(self) -> bool:
        return self in (Question.FUTURE, Question.FUTURE_NEW_GROUPS)


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec:
    """What `audit` or `rank` was asked. The docstring of `audit` explains each field.

    Making one checks that the arguments suit one another. Whatever depends on the table or on
    a model is checked by the step that reads it.
    """

    question: Question
    unseen: bool

    # The columns.
    target: Hashable
    features: Iterable[Hashable]
    group: Hashable | None
    time: Hashable | None
    coords: Iterable[Hashable] | None
    sample_weight: Hashable | None

    # For the future.
    horizon: Span
    gap: Span
    periods: int | str | None

    # For new places.
    at: Any
    block_size: float | None
    buffer: float | None

    # What is reported.
    baseline: Any
    loss: LossLike | Loss | None
    metric: MetricLike | None
    positive: Any
    threshold: float
    level: float

    # How the fits are run.
    seed: int | None
    """None if the caller gave a generator."""
    n_jobs: int | None
    progress: bool | None

    def __post_init__(self) -> None:
        if self.unseen not in (True, False):
            raise TypeError(f"unseen must be True or False; got {self.unseen!r}.")
        self._require_columns()
        self._refuse_unused_options()

    @property
    def baseline_estimator(self) -> Any:
        """The caller's baseline, unless there is none or it is the name of a column."""
        return None if isinstance(self.baseline, str) else self.baseline

    def _require_columns(self) -> None:
        asked = f"predict={self.question.value!r}"
        if self.question.holds_out_groups and self.group is None:
            raise ValueError(
                f"{asked} needs group. Pass the column that says whose row it is, as in "
                "group='patient'."
            )
        if self.question.looks_ahead and self.time is None:
            raise ValueError(
                f"{asked} needs time. Pass the column of times, as in time='date'."
            )
        if self.question is Question.NEW_PLACES and self.coords is None:
            raise ValueError(
                f"{asked} needs coords. Pass the two coordinate columns, as in "
                "coords=['east', 'north']."
            )

    def _refuse_unused_options(self) -> None:
        unused: dict[str, Any] = {}
        if not self.question.looks_ahead:
            unused.update(horizon=self.horizon, gap=self.gap, periods=self.periods)
        if self.question is not Question.NEW_PLACES:
            unused.update(at=self.at, block_size=self.block_size, buffer=self.buffer)
        for name, value in unused.items():
            if value is not None:
                raise ValueError(
                    f"predict={self.question.value!r} has no use for {name}. Leave it out."
                )
        cuts_classes = self.positive is not None or self.threshold != DEFAULT_THRESHOLD
        if cuts_classes and not self.metric:
            raise ValueError("positive and threshold need a metric, such as metric='f1'.")


def seed_of(rng: Any) -> int | None:
    """The seed that repeats an audit: the caller's, or a fresh one. A generator has none."""
    if rng is None:
        return secrets.randbits(32)
    return int(rng) if is_integer(rng) else None
