"""`audit`: from a table and a question to a report."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit.examination import examine
from foldwise._audit.results import Report, report_of
from foldwise._audit.setting import prepare
from foldwise._audit.spec import Question, Spec, seed_of
from foldwise._input.arguments import Seed, confidence
from foldwise._input.spans import Span
from foldwise._scoring.choice import read_choice
from foldwise._scoring.losses import LossLike
from foldwise._scoring.metrics import MetricLike


def audit(
    estimator: Any,
    frame: pd.DataFrame,
    *,
    target: Hashable,
    features: Iterable[Hashable],
    predict: str,
    group: Hashable | None = None,
    time: Hashable | None = None,
    coords: Iterable[Hashable] | None = None,
    horizon: Span = None,
    gap: Span = None,
    periods: int | str | None = None,
    at: Any = None,
    block_size: float | None = None,
    buffer: float | None = None,
    unseen: bool = False,
    baseline: Any = None,
    sample_weight: Hashable | None = None,
    loss: LossLike | None = None,
    metric: MetricLike | None = None,
    positive: Any = None,
    threshold: float = 0.5,
    level: float = 0.95,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Estimate a model's error on the rows that it will meet, and its gain over a baseline.

    You say which rows those are, and the audit chooses the split and the interval that match.
    The interval aims at the model fitted to all the rows and, for the future, at the time ahead
    that the sentence names. An end that the data cannot limit is open, and may be infinite.

    Parameters
    ----------
    estimator : scikit-learn estimator
        Any estimator or pipeline. It is copied, never fitted. A tuning search whose `cv` is an
        integer or None gets the structure of each outer split.
    frame : DataFrame
        The data. Wholly empty rows are dropped, and the rows' order decides nothing. Its
        columns' names are matched without regard to case or outer spaces.
    target : column name
        The column to be predicted.
    features : list of column names
        The columns that the model may use. List only what is known at the moment of prediction.
    predict : {"same_population", "new_groups", "future", "future_new_groups", "new_places"}
        The rows that the model will meet.
    group : column name, optional
        The column that says whose row it is, which ``"new_groups"`` and ``"future_new_groups"``
        need. Name every one of `group`, `time` and `coords` that you have: any that the
        question does not need serve the warnings.
    time : column name, optional
        The column of times, which ``"future"`` and ``"future_new_groups"`` need.
    coords : two column names, optional
        The columns of coordinates, which ``"new_places"`` needs. If one is named for latitude,
        they are taken as degrees on the Earth. `block_size` and `buffer` are in their unit.
    horizon : number, str or timedelta, optional
        For the future: how long the model is used before it is refitted. It is a span, as in
        `WalkForward`. The default is a tenth of the distinct times.
    gap : number, str or timedelta, optional
        For the future: how long a target takes to become known.
    periods : int or "all", optional
        For the future: the number of test periods, or all of those in the later half of the
        times. With no `horizon`, this many periods share that half. By default all are tested
        up to 100, or up to as many as hold 400 rows. The limit is 10,000.
    at : DataFrame or array_like, optional
        For new places: the places to be predicted, with the `coords` columns or as an n × 2
        array. The folds are chosen to match their distances from the sample. The default is a
        regular grid over the sample's convex hull.
    block_size : float, optional
        For new places, without `at`: hold out whole squares of this side. With only a `buffer`,
        it is a fifth of the map's longer side. The interval is then for a new region a fifth as
        large as the survey.
    buffer : float, optional
        For new places, without `at`: hold out whole squares, and leave at least this distance
        between a test row and a training row, as for a new region.
    unseen : bool, default False
        Your word that whatever is already fitted has seen none of these rows. A fitted model
        is then scored as it stands on every row, which is an external validation. An unfitted
        one that holds a ``FrozenEstimator`` is cross-validated around that part.
    baseline : scikit-learn estimator or column name, optional
        An estimator to beat on the same splits, or a column that holds a forecast of each row,
        such as last year's value. By default, the best constant or, for ``"future"``, the
        group's last known value if that scores better.
    sample_weight : column name, optional
        A column of weights, for the fit and for every mean loss.
    loss : str or callable, optional
        As in `evaluate`. By default ``"squared"``, or ``"zero_one"`` for a classifier.
    metric : str, scorer or callable, optional
        What to report in place of the mean loss: a name such as ``"auc"``, ``"f1"`` or
        ``"r2"``, or anything else that `Run.metric` takes, such as a scikit-learn scorer. A
        loss may be named here, and a metric as `loss`.
    positive : class label, optional
        For a metric: the class to be detected. By default, 1 or True if the other label is 0,
        −1 or False, and otherwise the rarer class.
    threshold : float, default 0.5
        For a metric: the least probability that counts as predicting the positive class. At
        0.5, a model that has a threshold of its own keeps its answers.
    level : float, default 0.95
        The interval's nominal coverage.
    rng : int or numpy.random.Generator, optional
        A seed or generator, for the folds and an unseeded estimator.
    n_jobs : int, optional
        The number of joblib workers, each on one thread. -1 uses every core.
    progress : bool, optional
        Whether to show a bar. By default a long job does, in a terminal or notebook.

    Returns
    -------
    Report
        The estimate with its interval, the figure from random folds, the gain over the
        baseline, a sentence that says all this, and any warnings.

    Raises
    ------
    TypeError
        If `frame` is not a table, or `estimator` or `baseline` is not an estimator.
    ValueError
        If a column is absent or has missing values that the audit needs, an option does not
        suit the question or the model, or there are too few rows, groups, times or places to
        hold any out. Also if a model holds a ``FrozenEstimator`` without `unseen`, the log
        loss is infinite, the metric is a total, or a percentage error would divide by zero.

    See Also
    --------
    rank : Audit several models on the same splits.
    evaluate : Cross-validate on a split of your own.

    References
    ----------
    Bayle, P., Bayle, A., Janson, L. and Mackey, L. (2020). Cross-validation confidence
    intervals for test error. *Advances in Neural Information Processing Systems*, 33.

    Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear
    regression with multi-stage samples. *Survey Methodology*, 28, 169–181.

    Higgins, J. P. T., Thompson, S. G. and Spiegelhalter, D. J. (2009). A re-evaluation of
    random-effects meta-analysis. *Journal of the Royal Statistical Society A*, 172, 137–159.

    Linnenbrink, J., Milà, C., Ludwig, M. and Meyer, H. (2024). kNNDM CV: k-fold
    nearest-neighbour distance matching cross-validation for map accuracy estimation.
    *Geoscientific Model Development*, 17, 5897–5912.

    Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
    *Journal of the American Statistical Association*, 22, 209–212.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> report = fw.audit(
    ...     KNeighborsRegressor(),
    ...     fw.datasets.fertility(),
    ...     target="rate",
    ...     features=["rate_1969"],
    ...     predict="new_groups",
    ...     group="country",
    ...     rng=0,
    ... )
    >>> report.split, report.naive < report.estimate
    ('Grouped folds', True)
    """
    choice = read_choice(loss=loss, metric=metric)
    spec = Spec(
        question=Question.read(predict),
        unseen=unseen,
        target=target,
        features=features,
        group=group,
        time=time,
        coords=coords,
        sample_weight=sample_weight,
        horizon=horizon,
        gap=gap,
        periods=periods,
        at=at,
        block_size=block_size,
        buffer=buffer,
        baseline=baseline,
        loss=choice.loss,
        metric=choice.metric,
        positive=positive,
        threshold=threshold,
        level=confidence(level),
        seed=seed_of(rng),
        n_jobs=n_jobs,
        progress=progress,
    )
    generator = np.random.default_rng(rng if spec.seed is None else spec.seed)
    setting = prepare(spec, frame, [estimator], generator)
    examination = examine(estimator, setting, generator, shared={})
    return report_of(examination)
