"""`rank`: several audits on the same splits, and the selection bias of coming first."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit.examination import Examination, examine
from foldwise._audit.failures import raise_for_every_model, warnings_of
from foldwise._audit.fits import BaselineRuns
from foldwise._audit.render.sentences import ranking_sentence
from foldwise._audit.results import Ranking, Report, report_of
from foldwise._audit.setting import Setting, prepare
from foldwise._audit.spec import Question, Spec, seed_of
from foldwise._audit.standings import standings_of
from foldwise._inference.interval import IntervalEstimate
from foldwise._input.arguments import Seed, confidence
from foldwise._input.spans import Span
from foldwise._scoring.choice import read_choice
from foldwise._scoring.losses import LossLike
from foldwise._scoring.metrics import MetricLike


def rank(
    models: Mapping[Any, Any],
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
) -> Ranking:
    """Audit several models on the same splits, and say which is best and by how much.

    The best of several estimates flatters its model, so the winner's figure is corrected for
    that selection bias by a parametric bootstrap, and its interval is widened by the max-t
    method. A model that is too far behind to have won changes neither. A model that fails is
    named in a warning, and the rest are ranked. Every argument but `models` is that of `audit`,
    which explains it more fully.

    Parameters
    ----------
    models : dict
        The estimators or pipelines, by name. They are copied, never fitted.
    frame : DataFrame
        The data.
    target : column name
        The column to be predicted.
    features : list of column names
        The columns that the models may use.
    predict : {"same_population", "new_groups", "future", "future_new_groups", "new_places"}
        The rows that the chosen model will meet.
    group : column name, optional
        The column that says whose row it is.
    time : column name, optional
        The column of times.
    coords : two column names, optional
        The columns of coordinates.
    horizon : number, str or timedelta, optional
        For the future: how long a model is used before it is refitted.
    gap : number, str or timedelta, optional
        For the future: how long a target takes to become known.
    periods : int or "all", optional
        For the future: the number of test periods.
    at : DataFrame or array_like, optional
        For new places: the places to be predicted.
    block_size : float, optional
        For new places, without `at`: the side of a held-out square.
    buffer : float, optional
        For new places, without `at`: the least distance from a test row to a training row.
    unseen : bool, default False
        Your word that the models are already fitted, and have seen none of these rows.
    baseline : scikit-learn estimator or column name, optional
        An estimator to beat on the same splits, or a column that holds a forecast of each row,
        such as last year's value. By default, the best constant or, for ``"future"``, the
        group's last known value if that scores better.
    sample_weight : column name, optional
        A column of weights, for the fits and for every mean loss.
    loss : str or callable, optional
        As in `evaluate`. By default ``"squared"``, or ``"zero_one"`` among classifiers.
    metric : str, scorer or callable, optional
        What to rank by in place of the mean loss, such as ``"auc"``.
    positive : class label, optional
        For a metric: the class to be detected.
    threshold : float, default 0.5
        For a metric: the least probability that counts as predicting the positive class.
    level : float, default 0.95
        The intervals' nominal coverage.
    rng : int or numpy.random.Generator, optional
        A seed or generator, for the splits and any unseeded estimator.
    n_jobs : int, optional
        The number of joblib workers, each on one thread. -1 uses every core.
    progress : bool, optional
        Whether to show a bar. By default a long job does, in a terminal or notebook.

    Returns
    -------
    Ranking
        The name of the best model, its corrected interval, a sentence, the warnings, and each
        model's own report.

    Raises
    ------
    TypeError
        If `models` is not a dict with at least one model.
    ValueError
        If `audit` would refuse the table or the options. Also if every model fails, with
        each cause given once.

    See Also
    --------
    audit : The same for one model.

    References
    ----------
    Bock, M. E. (1975). Minimax estimators of the mean of a multivariate normal distribution.
    *The Annals of Statistics*, 3, 209–218.

    Hothorn, T., Bretz, F. and Westfall, P. (2008). Simultaneous inference in general parametric
    models. *Biometrical Journal*, 50, 346–363.

    Tan, K. M., Simon, N. and Witten, D. (2014). Selection bias correction and effect size
    estimation under dependence. arXiv:1405.4251.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.linear_model import Lasso, Ridge
    >>> ranking = fw.rank(
    ...     {"lasso": Lasso(), "ridge": Ridge()},
    ...     fw.datasets.census(),
    ...     target="lweekinc",
    ...     features=["educ"],
    ...     predict="same_population",
    ...     rng=0,
    ... )
    >>> ranking.best
    'ridge'
    """
    if not isinstance(models, Mapping) or not models:
        raise TypeError(f"models must be a dict, as in {{'ridge': Ridge()}}; got {models!r}.")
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
    setting = prepare(spec, frame, list(models.values()), generator)
    examined, failures = _examine_each(models, setting, generator)
    best_first = dict(sorted(examined.items(), key=lambda item: item[1].estimates.cost))
    standings = standings_of([examination.estimates for examination in best_first.values()])

    names = list(best_first)
    winner = best_first[names[0]]
    reports = {name: report_of(examination) for name, examination in best_first.items()}
    return Ranking(
        best=names[0],
        interval=winner.description.label_estimate(standings.winner),
        sentence=ranking_sentence(
            names=names,
            failed=list(failures),
            winner=winner.estimates,
            standings=standings,
            description=winner.description,
        ),
        warnings=(*warnings_of(failures), *winner.warnings),
        reports=reports,
        _table=_tabulate(reports, standings.gaps, failed=list(failures)),
        _description=winner.description,
    )


def _examine_each(
    models: Mapping[Any, Any], setting: Setting, rng: np.random.Generator
) -> tuple[dict[Any, Examination], dict[Any, Exception]]:
    """The examinations of the models that work, and the errors of those that fail."""
    examined = {}
    failures = {}
    shared: BaselineRuns = {}
    for name, model in models.items():
        try:
            # Each starts from the same state of the generator, and so meets the same folds.
            examined[name] = examine(model, setting, deepcopy(rng), shared)
        except Exception as error:  # A model can fail in any way, and the others still count.
            failures[name] = error
    if not examined:
        raise_for_every_model(failures)
    return examined, failures


def _tabulate(
    reports: Mapping[Any, Report], gaps: Sequence[IntervalEstimate], failed: Sequence[Any]
) -> pd.DataFrame:
    """A row for each report, and an empty one for each model that failed."""
    table = pd.concat([report.to_frame() for report in reports.values()])
    table = table.set_axis(list(reports))
    place = table.columns.tolist().index("gain_high") + 1
    table.insert(place, "difference", [gap.estimate for gap in gaps])
    table.insert(place + 1, "difference_low", [gap.low for gap in gaps])
    table.insert(place + 2, "difference_high", [gap.high for gap in gaps])
    return table.reindex([*reports, *failed])
