"""Asking an estimator what it is, and what it can take."""

import inspect
from collections.abc import Callable
from typing import Any

from sklearn import get_config
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags


def check_estimator(estimator: Any, role: str = "estimator") -> None:
    """Refuse anything that cannot be fitted, such as a class in place of an instance."""
    if not _has(estimator, "fit"):
        raise TypeError(
            f"{role} must be a scikit-learn estimator: an instance, created with brackets as "
            f"in LinearRegression(); got {estimator!r}."
        )


def weight_keyword(estimator: Any, role: str = "estimator") -> str:
    """The argument of `fit` that takes the weights. A pipeline gives them to its last step."""
    for _, step in estimator.steps if isinstance(estimator, Pipeline) else []:
        if hasattr(step, "fit_resample"):
            raise ValueError(
                f"sample_weight was given, but the {role}'s {type(step).__name__} changes the "
                "rows, so the weights would no longer match them. Leave out the weights, or "
                "drop that step and give the rare class more weight."
            )
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        name, last = estimator.steps[-1]
        return f"{name}__{weight_keyword(last, role)}"
    takes = inspect.signature(estimator.fit).parameters.values()
    if any(argument.name == "sample_weight" for argument in takes):
        return "sample_weight"
    if any(argument.kind is argument.VAR_KEYWORD for argument in takes):
        # A wrapper, such as a search, passes its arguments on.
        inner = getattr(estimator, "estimator", getattr(estimator, "regressor", None))
        return "sample_weight" if inner is None else weight_keyword(inner, role)
    raise ValueError(
        f"sample_weight was given, but the {role}'s {type(estimator).__name__} cannot be "
        "fitted with weights. Use one whose fit takes sample_weight, or leave the weights out."
    )


def parameters(estimator: Any, called: str | None = None) -> dict[str, Any]:
    """The estimator's parameters at every depth, or just those that are `called` so."""
    if not _has(estimator, "get_params"):
        return {}
    every: dict[str, Any] = estimator.get_params()
    if called is None:
        return every
    return {name: value for name, value in every.items() if name.split("__")[-1] == called}


def is_classification(estimator: Any) -> bool:
    """Whether the estimator says that it is a classifier."""
    return _declares(is_classifier, estimator)


def is_regression(estimator: Any) -> bool:
    """Whether the estimator says that it is a regressor."""
    return _declares(is_regressor, estimator)


def is_outlier_detector(estimator: Any) -> bool:
    """Whether the estimator says that it tells outliers from other rows."""
    return _declares(lambda it: get_tags(it).estimator_type == "outlier_detector", estimator)


def predicts_classes(estimator: Any) -> bool:
    """Whether its answers are classes, as a classifier's and an outlier detector's are."""
    return is_classification(estimator) or is_outlier_detector(estimator)


def is_pairwise(estimator: Any) -> bool:
    """Whether its features are distances or kernels, with a column for each training row."""
    return _declares(lambda tagged: get_tags(tagged).input_tags.pairwise, estimator)


def _declares(test: Callable[[Any], bool], estimator: Any) -> bool:
    return _has(estimator, "__sklearn_tags__") and test(estimator)


def _has(estimator: Any, method: str) -> bool:
    return hasattr(estimator, method) and not isinstance(estimator, type)
