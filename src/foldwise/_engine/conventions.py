"""Allowing for estimators that depart from scikit-learn's conventions, as boosters do."""

import copy
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from foldwise._engine.parts import Parts, wrappers_of
from foldwise._input.arguments import Array
from foldwise._input.estimators import is_classification


def fresh_copy(estimator: Any, parts: Parts) -> Any:
    """An unfitted copy, even of a model that `clone` rejects for copying its parameters."""
    try:
        return clone(estimator)
    except RuntimeError as error:
        # Any wrapper but a pipeline would call `clone` itself.
        wrappers = [
            wrapper
            for path, part in parts.items()
            if not _can_be_cloned(part)
            for wrapper in wrappers_of(path, parts)
        ]
        only_pipelines = all(isinstance(wrapper, Pipeline) for wrapper in wrappers)
        if only_pipelines and not any(_has_learnt(part) for part in parts.values()):
            return copy.deepcopy(estimator)
        raise ValueError(
            "scikit-learn cannot make an unfitted copy of this model. If the parameter named "
            "below is a list, as CatBoost's cat_features often is, pass a tuple. Otherwise the "
            f"model's __init__ must store it unchanged. {error}"
        ) from error


def needs_numbered_classes(estimator: Any, parts: Parts) -> bool:
    """XGBoost takes only the labels 0, 1, 2 and so on, with none left out."""
    return is_classification(estimator) and any(
        kind.__module__.partition(".")[0] == "xgboost"
        for part in parts.values()
        if is_classification(part)
        for kind in type(part).__mro__
    )


class NumberedClasses:
    """Fits a classifier to the numbers of its training classes, and answers in their labels."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Any, y: Array, **arguments: Any) -> Self:
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self.model.fit(X, numbers, **arguments)
        return self

    def predict(self, X: Any) -> Array:
        labels: Array = self.classes_[np.asarray(self.model.predict(X), dtype=int)]
        return labels

    def predict_proba(self, X: Any) -> Array:
        probabilities = np.asarray(self.model.predict_proba(X))
        if len(self.classes_) == 1:  # XGBoost then adds a column for a class that it never saw.
            return np.ones((len(probabilities), 1))
        return probabilities

    def __getattr__(self, name: str) -> Any:
        """Margins, parameters and a search's results are the model's own."""
        return getattr(self.model, name)


def _can_be_cloned(part: Any) -> bool:
    try:
        clone(part)
    except RuntimeError:
        return False
    return True


def _has_learnt(part: Any) -> bool:
    """By scikit-learn's convention, what a model learns has a name that ends in _."""
    return any(name.endswith("_") and not name.startswith("__") for name in vars(part))
