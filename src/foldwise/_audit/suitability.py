"""Refusing a model that cannot be audited for the question."""

from collections.abc import Iterable
from typing import Any

from foldwise._audit.setting import Setting
from foldwise._audit.spec import Question
from foldwise._engine.searches import READ_GROUPS
from foldwise._input.estimators import check_estimator, is_pairwise, parameters, weight_keyword
from foldwise._splitters.space import SpatialBlocks
from foldwise._splitters.time import GappedKFold, PanelForward, WalkForward

_GIVE_AN_INTEGER = "Give the search an integer cv, and it will follow the question."


def require_suitable(estimator: Any, setting: Setting) -> None:
    """Raise an error unless the estimator, and any baseline of the caller's, can be audited."""
    _require_suitable(estimator, "estimator", setting)
    if setting.spec.baseline is not None:
        _require_suitable(setting.spec.baseline, "baseline", setting)


def _require_suitable(model: Any, role: str, setting: Setting) -> None:
    check_estimator(model, role)
    if setting.table.weights is not None:
        weight_keyword(model, role)  # Raises if the model cannot take weights.
    if is_pairwise(model):
        raise ValueError(
            f"This {type(model).__name__} takes precomputed distances or kernels, whose "
            "columns follow the order of the rows, and an audit lets that order decide "
            "nothing. Pass the features that they were computed from, or use evaluate."
        )
    for cv in parameters(model, "cv").values():
        _require_suitable_cv(cv, setting.spec.question)


def _require_suitable_cv(cv: Any, question: Question) -> None:
    """A search's own splitter must read what the outer split reads."""
    if isinstance(cv, Iterable) and not isinstance(cv, str):
        raise ValueError(
            "The search's cv lists row positions, which mean nothing inside a training set. "
            f"{_GIVE_AN_INTEGER}"
        )
    answered = _question_answered_by(cv)
    if answered is not None and answered is not question:
        raise ValueError(
            f"The search's {type(cv).__name__} splits as for predict={answered.value!r}, not "
            f"{question.value!r}. {_GIVE_AN_INTEGER}"
        )


def _question_answered_by(cv: Any) -> Question | None:
    """None if the splitter reads no groups, times or places, and so can serve any question."""
    if isinstance(cv, SpatialBlocks):
        return Question.NEW_PLACES
    if isinstance(cv, PanelForward):  # It is also a WalkForward, so it comes first.
        return Question.FUTURE_NEW_GROUPS
    if isinstance(cv, WalkForward | GappedKFold):
        return Question.FUTURE
    if isinstance(cv, READ_GROUPS):
        return Question.NEW_GROUPS
    return None
