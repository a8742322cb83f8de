"""The metrics: each scores many rows at once. To add one, add an entry to `_BUILT_IN`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from sklearn import metrics

from foldwise._input.arguments import Array, Floats
from foldwise._scoring import influence, measure
from foldwise._scoring.measure import Bounds, Measure, Needs, name_of
from foldwise._scoring.scorers import RowLosses, Scorer, read_scorer, takes_an_estimator

MetricLike: TypeAlias = str | Callable[..., float]


@dataclass(frozen=True, kw_only=True)
class Metric(Measure):
    """A score for a set of rows. It needs numbers, classes or scores."""

    function: Callable[..., Any]
    """A function of ``(y, prediction)``, and of ``sample_weight`` if the rows have weights.
    For a metric of two classes, `y` is 1 for the positive class and 0 for the other."""
    influence_values: influence.InfluenceFunction | None = None
    """Without a formula for them, an audit finds them by resampling."""
    divides_by_predicted_positives: bool = False
    """Whether it rests on few rows when the model seldom predicts the positive class."""
    rate_within_class: int | None = None
    """If it is a share of one true class's rows: 1 for the positives, 0 for the negatives."""
    is_known_to_rank: bool = False
    """Whether it compares the scores of different rows. Any other is tried, to find out."""
    is_fair_to_ties: bool = False
    """Whether tied scores get what a random order of them would on average, as in an AUC."""

    # The rest are for a metric that comes from one of scikit-learn's scorers.
    follows_predict: bool = False
    """Whether a tie at the default threshold goes as ``predict`` has it."""
    takes_labels: bool = False
    """Whether the function takes the target's own labels, in place of 1 and 0."""
    takes_pos_label: bool = False
    """Whether such a function can be told the positive class."""
    pos_label: Any = None
    """The positive class, if the scorer names one."""
    row_losses: RowLosses | None = None
    """If it is made of these, an audit treats it as it does any other loss."""
    scores_columns: bool = False
    """Whether the function takes ``multioutput="raw_values"``, and many columns at once."""
    fewest_classes: float = 1
    """It means something else on rows of fewer classes. Infinity if it needs them all."""
    is_worst_case: bool = False
    """Whether it is the largest error, which can only grow as more rows are met."""

    @property
    def needs_classes(self) -> bool:
        """Whether it is only for a target of classes."""
        return self.takes_pos_label or self.needs not in _FOR_ANY_TARGET

    @property
    def compares_two_classes(self) -> bool:
        """Whether it sets a positive class against the rest."""
        return self.needs in (Needs.CLASSES, Needs.SCORES)


def _one_against_the_rest(
    function: Callable[..., Any], y: Array, scores: Array, **options: Any
) -> Any:
    """Given a column of scores for each class, take the plain mean of the classes' values."""
    if scores.ndim == 2:
        y = np.asarray(y[:, None] == np.unique(y), dtype=int)
    return function(y, scores, **options)


_FOR_ANY_TARGET = (Needs.NUMBERS, Needs.ANSWERS, Needs.ANYTHING)
_ZERO_TO_ONE = Bounds(low=0.0, high=1.0)


def _r2(y: Array, predictions: Array, sample_weight: Floats | None = None) -> float:
    """NaN for a target that never varies, where rounding error would decide the ratio."""
    counted = y if sample_weight is None else y[sample_weight > 0]
    if (counted == counted[:1]).all():
        return math.nan
    return float(metrics.r2_score(y, predictions, sample_weight=sample_weight))


def _likelihood_ratio(
    y: Array, answers: Array, sample_weight: Floats | None = None, *, is_positive: bool
) -> float:
    """As scikit-learn's two scorers give it, but those take no weights."""
    positive, negative = metrics.class_likelihood_ratios(
        y, answers, sample_weight=sample_weight, replace_undefined_by=1.0
    )
    return float(positive if is_positive else negative)


_BUILT_IN = (
    Metric(
        name="auc",
        by_guessing=measure.ranked_by_guessing,
        label="AUC",
        function=partial(_one_against_the_rest, metrics.roc_auc_score),
        influence_values=partial(influence.one_against_the_rest, influence.of_auc),
        is_known_to_rank=True,
        is_fair_to_ties=True,
        needs=Needs.SCORES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("roc_auc",),
    ),
    Metric(
        name="average_precision",
        label="average precision",
        function=partial(_one_against_the_rest, metrics.average_precision_score),
        influence_values=partial(
            influence.one_against_the_rest, influence.of_average_precision
        ),
        is_known_to_rank=True,
        needs=Needs.SCORES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("average_precision",),
    ),
    Metric(
        name="sensitivity",
        label="sensitivity",
        function=partial(metrics.recall_score, zero_division=np.nan),
        rate_within_class=1,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
    ),
    Metric(
        name="specificity",
        label="specificity",
        function=partial(metrics.recall_score, pos_label=0, zero_division=np.nan),
        rate_within_class=0,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
    ),
    Metric(
        name="precision",
        label="precision",
        function=metrics.precision_score,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        divides_by_predicted_positives=True,
    ),
    Metric(
        name="f1",
        label="F1 score",
        function=metrics.f1_score,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("f1",),
    ),
    Metric(
        name="r2",
        label="R²",
        function=_r2,
        influence_values=influence.of_r2,
        needs=Needs.NUMBERS,
        lower_is_better=False,
        bounds=Bounds(high=1.0),
        scorings=("r2", "neg_mean_squared_error", "neg_root_mean_squared_error"),
    ),
)
METRICS = {metric.name: metric for metric in _BUILT_IN}
_BY_FUNCTION = {
    metrics.roc_auc_score: METRICS["auc"],
    metrics.average_precision_score: METRICS["average_precision"],
    metrics.recall_score: METRICS["sensitivity"],
    metrics.precision_score: METRICS["precision"],
    metrics.f1_score: METRICS["f1"],
}
_RANKINGS = (metrics.roc_auc_score, metrics.average_precision_score)
# The names of the losses, and their common abbreviations, as scikit-learn's scorings.
_SCORINGS = {
    "squared": "neg_mean_squared_error",
    "mse": "neg_mean_squared_error",
    "rmse": "neg_root_mean_squared_error",
    "absolute": "neg_mean_absolute_error",
    "mae": "neg_mean_absolute_error",
    "log": "neg_log_loss",
    "log_loss": "neg_log_loss",
    "brier": "neg_brier_score",
}


def find_metric(metric: Any) -> Metric:
    """The metric that a caller means by a name, a scorer or a function."""
    if isinstance(metric, Metric):
        return metric
    if callable(metric):
        scorer = read_scorer(metric)
        return _of_function(metric) if scorer is None else _of_scorer(scorer)
    name = str(metric).strip().lower()
    if name in METRICS:
        return METRICS[name]
    if name == "zero_one":
        return find_metric(metrics.zero_one_loss)
    if not names_a_metric(name):
        raise ValueError(
            f"metric must be one of {list(METRICS)}, a loss's name, one of "
            f"sklearn.metrics.get_scorer_names(), a scorer or a function; got {metric!r}."
        )
    scoring = _SCORINGS.get(name, name)
    found = find_metric(metrics.get_scorer(scoring))
    if found.name in METRICS:
        return found
    label = scoring.removeprefix("neg_").replace("_", " ")
    return replace(found, name=name, label=label)


def names_a_metric(given: Any) -> bool:
    """Whether it is known to score many rows at once. A caller's own function is not."""
    if not isinstance(given, str):
        return read_scorer(given) is not None
    name = given.strip().lower()
    return name in METRICS or name in _SCORINGS or name in metrics.get_scorer_names()


def _of_function(function: Callable[..., Any]) -> Metric:
    if takes_an_estimator(function):
        raise ValueError(
            "metric is computed from the held-out predictions, so it cannot be a function of "
            "(estimator, X, y). Pass a function of (y, prediction), or make_scorer of one."
        )
    return Metric(
        name="function",
        label=name_of(function) or "score",
        function=function,
        needs=Needs.ANYTHING,
        lower_is_better=None,
        bounds=Bounds(),
    )


def _of_scorer(scorer: Scorer) -> Metric:
    """The figure is the function's own value: a scorer's minus sign becomes its direction."""
    options = dict(scorer.options)
    pos_label = options.pop("pos_label", None) if scorer.takes_pos_label else None
    if built_in := _same_as_built_in(scorer):
        return replace(built_in, follows_predict=True, pos_label=pos_label)
    function: Callable[..., Any] = partial(scorer.function, **options)
    needs = scorer.needs
    if scorer.is_likelihood_ratio:
        function = partial(_likelihood_ratio, is_positive=scorer.name.startswith("positive"))
        needs = Needs.CLASSES
    return Metric(
        name=scorer.name,
        label=scorer.name.replace("_", " ") if scorer.name.isidentifier() else "score",
        function=function,
        needs=needs,
        lower_is_better=scorer.lower_is_better,
        bounds=scorer.bounds,
        is_proportion=scorer.bounds == _ZERO_TO_ONE,
        follows_predict=True,
        takes_labels=needs not in (Needs.ANYTHING, Needs.CLASSES),
        takes_pos_label=scorer.takes_pos_label,
        pos_label=pos_label,
        influence_values=_formula_for(scorer),
        is_known_to_rank=scorer.function in _RANKINGS,
        is_fair_to_ties=scorer.function is metrics.roc_auc_score,
        by_guessing=scorer.by_guessing,
        row_losses=scorer.row_losses,
        scores_columns=scorer.scores_columns,
        fewest_classes=scorer.fewest_classes,
        is_worst_case=scorer.function is metrics.max_error,
    )


def _formula_for(scorer: Scorer) -> influence.InfluenceFunction | None:
    """The scorer's influence values, if they are known for these options."""
    if scorer.function is metrics.r2_score:
        return influence.of_r2
    options = dict(scorer.options)
    rivals = options.pop("multi_class", None)
    average = options.pop("average", "macro")
    is_plain = not options and rivals in ("ovr", "ovo") and average in ("macro", "weighted")
    if scorer.function is metrics.roc_auc_score and is_plain:
        return partial(
            influence.of_mean_auc, in_pairs=rivals == "ovo", by_prevalence=average == "weighted"
        )
    return None


def _same_as_built_in(scorer: Scorer) -> Metric | None:
    built_in = next((m for f, m in _BY_FUNCTION.items() if f is scorer.function), None)
    if built_in is None or scorer.lower_is_better:
        return None
    harmless = {"pos_label", "average"} if scorer.takes_pos_label else set()
    reads_the_same = (scorer.needs is Needs.ANSWERS) == (built_in.needs is Needs.CLASSES)
    return built_in if reads_the_same and set(scorer.options) <= harmless else None
