"""Reading scikit-learn's scorers, and the functions of `sklearn.metrics`.

A scorer has no public attributes, so this file alone reads its private ones.
"""

import functools
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sklearn import metrics

from foldwise._input.arguments import Array, Floats
from foldwise._scoring import measure
from foldwise._scoring.measure import Bounds, Needs

_SHARES = (
    metrics.accuracy_score,
    metrics.average_precision_score,
    metrics.balanced_accuracy_score,
    metrics.f1_score,
    metrics.fbeta_score,
    metrics.jaccard_score,
    metrics.precision_score,
    metrics.recall_score,
    metrics.roc_auc_score,
    metrics.top_k_accuracy_score,
)
# With these options, a function that is otherwise a share has another range.
_RESCALING_OPTIONS = {"adjusted", "normalize"}
_CORRELATIONS = (metrics.cohen_kappa_score, metrics.matthews_corrcoef)
_BY_GUESSING = {
    metrics.accuracy_score: measure.right_by_guessing,
    metrics.balanced_accuracy_score: measure.right_by_guessing,
    metrics.cohen_kappa_score: measure.agreed_by_guessing,
    metrics.matthews_corrcoef: measure.agreed_by_guessing,
    metrics.roc_auc_score: measure.ranked_by_guessing,
    metrics.zero_one_loss: measure.wrong_by_guessing,
}
# Each is a mean of the rows' losses, or the root of one.
_MEANS = (
    metrics.mean_absolute_error,
    metrics.mean_absolute_percentage_error,
    metrics.mean_pinball_loss,
    metrics.mean_squared_error,
    metrics.mean_squared_log_error,
)
_ROOTS_OF_MEANS = (metrics.root_mean_squared_error, metrics.root_mean_squared_log_error)
_NEEDS_BY_METHOD = {
    "predict": Needs.ANSWERS,
    "predict_proba": Needs.PROBABILITIES,
    "decision_function": Needs.MARGINS,
}
# The functions of `sklearn.metrics` name their second argument for what it holds.
_NEEDS_BY_ARGUMENT = {
    "y_score": Needs.SCORES,
    "y_proba": Needs.PROBABILITIES,
    "y_prob": Needs.PROBABILITIES,
    "pred_decision": Needs.MARGINS,
}


@dataclass(frozen=True, kw_only=True)
class RowLosses:
    """The losses of which one of scikit-learn's functions is the mean, or the mean's root."""

    function: Callable[..., Any]
    is_root: bool

    def of(self, y: Array, predictions: Array) -> Floats:
        """Each row is passed as an output of its own, so that one call scores them all."""
        scores: Floats = self.function(y[None], predictions[None], multioutput="raw_values")
        return scores**2 if self.is_root else scores


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """What scikit-learn knows of one way to score predictions."""

    function: Callable[..., Any]
    options: Mapping[str, Any]
    needs: Needs
    lower_is_better: bool | None

    @property
    def name(self) -> str:
        """The function's own name."""
        return str(getattr(self.function, "__name__", "function"))

    @property
    def is_likelihood_ratio(self) -> bool:
        """These two take the second class in sorted order as positive, and cannot be told."""
        return _is_stock(self.function) and self.name.endswith("_likelihood_ratio")

    @property
    def bounds(self) -> Bounds:
        """The range of its values, as far as that is known."""
        if self.function in _SHARES and not _RESCALING_OPTIONS & set(self.options):
            return Bounds(low=0.0, high=1.0)
        if self.function in _CORRELATIONS:
            return Bounds(low=-1.0, high=1.0)
        is_loss = _is_stock(self.function) and _is_named_as_a_loss(self.function)
        if is_loss or self.is_likelihood_ratio:
            return Bounds(low=0.0)
        return Bounds()

    @property
    def by_guessing(self) -> Callable[[int], float] | None:
        """Its value for a model that guesses among so many classes, as far as that is known."""
        if not _is_stock(self.function) or _RESCALING_OPTIONS & set(self.options):
            return None
        return _BY_GUESSING.get(self.function)

    @property
    def fewest_classes(self) -> float:
        """A plain mean over the classes needs them all, and a correlation needs two."""
        is_balanced = self.function is metrics.balanced_accuracy_score
        if is_balanced or self.options.get("average") == "macro":
            return math.inf
        return 2 if self.function in _CORRELATIONS else 1

    @property
    def row_losses(self) -> RowLosses | None:
        """None unless it is known to be made of a loss for each row."""
        if self.function not in (*_MEANS, *_ROOTS_OF_MEANS) or not self.lower_is_better:
            return None
        return RowLosses(
            function=functools.partial(self.function, **self.options),
            is_root=self.function in _ROOTS_OF_MEANS,
        )

    @property
    def scores_columns(self) -> bool:
        """Whether one call can score many columns of predictions."""
        return _is_stock(self.function) and "multioutput" in _arguments(self.function)

    @property
    def takes_pos_label(self) -> bool:
        """Whether it sets one class against the other, and can be told which."""
        averages_classes = self.options.get("average", "binary") != "binary"
        return "pos_label" in _arguments(self.function) and not averages_classes


def read_scorer(given: Any) -> Scorer | None:
    """Read a scorer or a function of `sklearn.metrics`. Anything else gives None."""
    if hasattr(given, "_score_func"):
        fields = vars(given)
        function, options = _without_partial(fields["_score_func"])
        return Scorer(
            function=function,
            options=options | fields["_kwargs"],
            needs=_needs_of_methods(fields["_response_method"]),
            lower_is_better=fields["_sign"] < 0,
        )
    function, options = _without_partial(given)
    if not _is_stock(function):
        return None
    return Scorer(
        function=function,
        options=options,
        needs=_needs_of_function(function),
        lower_is_better=_direction_of_function(function),
    )


def takes_an_estimator(function: Any) -> bool:
    """Whether it looks like a hand-written scorer, a function of ``(estimator, X, y)``."""
    required = [
        argument
        for name, argument in _arguments(function).items()
        if argument.default is argument.empty
        and argument.kind is argument.POSITIONAL_OR_KEYWORD
        and name != "sample_weight"
    ]
    return len(required) > 2


def _without_partial(function: Any) -> tuple[Any, dict[str, Any]]:
    if isinstance(function, functools.partial) and not function.args:
        return function.func, dict(function.keywords)
    return function, {}


def _is_stock(function: Any) -> bool:
    module = getattr(function, "__module__", None) or ""
    return inspect.isfunction(function) and module.startswith("sklearn.metrics")


def _arguments(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # Some compiled functions have no signature.
        return {}


def _needs_of_methods(methods: Any) -> Needs:
    names = [methods] if isinstance(methods, str) else list(methods)
    if set(names[:2]) == {"decision_function", "predict_proba"}:
        return Needs.SCORES
    return _NEEDS_BY_METHOD[names[0]]


def _needs_of_function(function: Any) -> Needs:
    if function.__module__.endswith("_regression"):
        return Needs.ANYTHING  # It can score a classifier's probabilities too.
    _, second, *_ = _arguments(function)
    return _NEEDS_BY_ARGUMENT.get(second, Needs.ANSWERS)


def _is_named_as_a_loss(function: Any) -> bool:
    return bool(function.__name__.endswith(("_error", "_loss", "_deviance")))


def _direction_of_function(function: Any) -> bool | None:
    """scikit-learn's names say which way a function runs."""
    if _is_named_as_a_loss(function):
        return True
    if function.__name__.endswith(("_score", "_corrcoef")):
        return False
    return None
