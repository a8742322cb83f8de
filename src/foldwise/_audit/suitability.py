"""Refusing a model that cannot be audited as asked."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from foldwise._audit.finished import holds_frozen, is_fitted
from foldwise._audit.scoring import Scoring, classes_lacking
from foldwise._audit.setting import Setting
from foldwise._audit.spec import Question
from foldwise._engine.fixed_splits import lists_rows
from foldwise._engine.searches import READ_GROUPS
from foldwise._input.estimators import check_estimator, is_pairwise, parameters, weight_keyword
from foldwise._scoring.measure import Needs
from foldwise._splitters.space import SpatialBlocks
from foldwise._splitters.time import GappedKFold, PanelForward, WalkForward

_GIVE_AN_INTEGER = "Give the search an integer cv, and it will follow the question."
_LABELS_SHOWN = 10


def require_suitable(estimator: Any, setting: Setting) -> None:
    """Raise an error unless the estimator, and any baseline of the caller's, can be audited."""
    models = {"estimator": estimator}
    if setting.spec.baseline_estimator is not None:
        models["baseline"] = setting.spec.baseline_estimator
    for role, model in models.items():
        check_estimator(model, role)
        if setting.design.refits:
            _require_refittable(model, role, setting)
        else:
            _require_fitted(model, role)
    if setting.spec.unseen and setting.design.refits:
        every_model = (*setting.models, setting.spec.baseline_estimator)
        if not any(holds_frozen(model) for model in every_model):
            _require_fitted(estimator, "estimator")


def require_same_classes(model: Any, scoring: Scoring, setting: Setting) -> None:
    """A model that was fitted to another table must call its classes what this one does."""
    absent = classes_lacking(model, setting)
    if not absent:
        return
    known = np.asarray(model.classes_).tolist()
    unknown = [label for label in setting.table.y.drop_duplicates() if label not in known]
    fact = (
        f"The {type(model).__name__} was fitted to the classes {known}, but the target has no "
        f"{absent}"
    )
    if unknown:
        raise ValueError(
            f"{fact}, and has {unknown[:_LABELS_SHOWN]} instead. Spell the classes alike."
        )
    if scoring.loss.needs is Needs.PROBABILITIES:
        raise ValueError(
            f"{fact}. Its probabilities can be scored only on rows of every class. These rows "
            "can give the error rate, or a metric of predicted classes such as 'accuracy'."
        )


def _require_fitted(model: Any, role: str) -> None:
    if not is_fitted(model):
        raise ValueError(
            f"unseen=True scores a model as it stands, but the {role}, a "
            f"{type(model).__name__}, is not fitted. Fit it to other rows first, or leave "
            "unseen out."
        )


def _require_refittable(model: Any, role: str, setting: Setting) -> None:
    if holds_frozen(model) and not setting.spec.unseen:
        raise ValueError(
            f"The {role} holds a FrozenEstimator, which cannot be refitted. If that was fitted "
            "to any of these rows, its error on them means nothing: pass the model without "
            "freezing it. If it has seen none of them, pass unseen=True."
        )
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
    if lists_rows(cv) or (isinstance(cv, Iterable) and not isinstance(cv, str)):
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
