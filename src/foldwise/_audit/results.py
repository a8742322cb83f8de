"""What `audit` and `rank` return.

The HTML and the plots load Matplotlib, which is slow, so they are imported only when needed.
"""

import functools
import importlib.metadata
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from foldwise._audit import diagnostics, words
from foldwise._audit.breakdown import break_down
from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.examination import Examination, conclude
from foldwise._audit.render.sentences import audit_sentence
from foldwise._audit.render.text import plain_text
from foldwise._audit.rescoring import rescore
from foldwise._audit.workings import Kept
from foldwise._engine.run import Run
from foldwise._inference.interval import Interval
from foldwise._input.arguments import one_of
from foldwise._scoring.measure import Output
from foldwise._scoring.metrics import MetricLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVES = ("roc", "precision_recall", "calibration", "residuals", "confusion")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report:
    """The result of `audit`.

    For squared loss, every figure is on the RMSE scale. A notebook shows a report as a table, a
    picture, its sentence and its warnings. It keeps a copy of the whole table for `by`, and so
    does its pickle.

    Attributes
    ----------
    naive : float
        The estimate from random folds, on the rows that the matching split tested.
    interval : Interval
        The estimate from the matching split, with its interval. An end may be infinite.
    metric : str
        The name of the figures, such as "RMSE" or "error rate".
    split : str
        The name of the matching split.
    warnings : tuple of str
        Advice on doing better, in plain words. Each also has a `kind`, such as "no_gain".
    run : Run
        Every held-out loss of the matching split.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.linear_model import Ridge
    >>> report = fw.audit(
    ...     Ridge(),
    ...     fw.datasets.fertility(),
    ...     target="rate",
    ...     features=["year"],
    ...     predict="new_groups",
    ...     group="country",
    ...     rng=0,
    ... )
    >>> report.split, report.metric
    ('Grouped folds', 'RMSE')
    >>> report.gain.low > 0
    True
    """

    naive: float
    interval: Interval
    metric: str
    split: str
    warnings: tuple[str, ...]
    run: Run
    _estimates: Estimates
    _description: Description
    _kept: Kept

    @property
    def estimate(self) -> float:
        """The estimate from the split that matches the question."""
        return self.interval.estimate

    @property
    def baseline(self) -> float:
        """The baseline's figure, on the same splits and rows."""
        return self._estimates.baseline

    @property
    def gain(self) -> Interval:
        """How much better the model is than the baseline, with a paired interval."""
        return self._description.label_gain(self._estimates)

    @property
    def optimism(self) -> float:
        """By what share of the estimate random folds flatter, or NaN if that means nothing."""
        return self._estimates.optimism

    @property
    def sentence(self) -> str:
        """The finding, worded for a report."""
        return audit_sentence(self._estimates, self._description)

    def to_frame(self) -> pd.DataFrame:
        """Give the figures as one row, so that several audits' frames can be concatenated.

        Returns
        -------
        pandas.DataFrame
            The columns are `split`, `metric`, `naive`, `estimate`, `low`, `high`, `level`,
            `optimism`, `baseline`, `gain`, `gain_low` and `gain_high`. Then come the table's
            `rows`, the number of independent `units` behind the interval, any `positive` class,
            the `seed` that repeats the audit, unless `rng` was a generator, and the package's
            `version`.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import Ridge
        >>> report = fw.audit(
        ...     Ridge(),
        ...     fw.datasets.fertility(),
        ...     target="rate",
        ...     features=["year"],
        ...     predict="new_groups",
        ...     group="country",
        ...     rng=0,
        ... )
        >>> report.to_frame()[["split", "metric", "level"]]
                   split metric  level
        0  Grouped folds   RMSE   0.95
        """
        gain = self.gain
        row = {
            "split": self.split,
            "metric": self.metric,
            "naive": self.naive,
            "estimate": self.estimate,
            "low": self.interval.low,
            "high": self.interval.high,
            "level": self.interval.level,
            "optimism": self.optimism,
            "baseline": self.baseline,
            "gain": gain.estimate,
            "gain_low": gain.low,
            "gain_high": gain.high,
        }
        return pd.concat([pd.DataFrame([row]), _provenance(self._description)], axis=1)

    def by(self, column: "Hashable | pd.Series[Any] | None" = None) -> pd.DataFrame:
        """Give the figure within each value of a column, or each test period, with no refit.

        Each part gets the audit's own interval, on its own tested rows. A part that lies in a
        single one of the audit's units, as one city does among cities, is taken as given: its
        interval is over its groups, its times or its rows, the first of which it has several.
        The intervals hold one at a time, so the worst of many parts looks worse than it is.

        Parameters
        ----------
        column : column name or Series, optional
            Any column of the audited table, or a Series with its index, such as bands from
            ``pd.qcut``. Missing values make a part of their own. By default, the test periods
            of an audit of the future, each named by its first time.

        Returns
        -------
        pandas.DataFrame
            A row for each value that was tested, in order. The columns are the tested `rows`,
            the `estimate` with its `low` and `high`, the part's `share` of the total loss,
            `baseline`, `gain`, `gain_low`, `gain_high`, and the interval's `method`. What a
            part cannot give is NaN, such as the AUC of one class, or a share of any metric.

        Raises
        ------
        ValueError
            If the table has no such column, a Series lacks some of its rows, or neither is
            given and there are no test periods.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import Ridge
        >>> report = fw.audit(
        ...     Ridge(),
        ...     fw.datasets.fertility(),
        ...     target="rate",
        ...     features=["year"],
        ...     predict="new_groups",
        ...     group="country",
        ...     rng=0,
        ... )
        >>> report.by("country").estimate.agg(["min", "max"]).round(1).tolist()
        [0.2, 3.8]
        """
        return break_down(self._kept.unpack(), column)

    def with_metric(
        self, metric: MetricLike, *, positive: Any = None, threshold: float | None = None
    ) -> "Report":
        """Give the same audit on another metric or loss, with no refit.

        The folds stay as they were. A fresh audit stratifies them for a metric of classes and
        not for a loss, so between those two it would deal other folds.

        Parameters
        ----------
        metric : str or callable
            Whatever `audit` takes as its `metric`, or the name of a loss.
        positive : class label, optional
            For a metric: the class to be detected. By default, this audit's.
        threshold : float, optional
            For a metric: the least probability that counts as predicting the positive class.
            By default, this audit's.

        Returns
        -------
        Report
            A new report, with its own baseline, gain, sentence and warnings.

        Raises
        ------
        ValueError
            If the figure needs an output that this audit did not keep, such as probabilities
            from a model that has none.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import Ridge
        >>> report = fw.audit(
        ...     Ridge(),
        ...     fw.datasets.fertility(),
        ...     target="rate",
        ...     features=["year"],
        ...     predict="new_groups",
        ...     group="country",
        ...     rng=0,
        ... )
        >>> report.with_metric("absolute").metric
        'mean absolute error'
        """
        workings = rescore(self._kept.unpack(), metric, positive=positive, threshold=threshold)
        return report_of(conclude(workings))

    def plot(self, *, curve: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the estimates, interval and baseline, or a picture of the held-out predictions.

        Parameters
        ----------
        curve : {"roc", "precision_recall", "calibration", "residuals", "confusion"}, optional
            What to draw in place of the estimates. The first three need a classifier's
            scores. They are for the positive class or, if none of three or more is named, for
            each against the rest. Calibration has a band of pointwise intervals. Residuals
            need a regressor, and the confusion matrix a classifier.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Raises
        ------
        ValueError
            If the audit did not keep the kind of prediction that the curve needs.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import Ridge
        >>> report = fw.audit(
        ...     Ridge(),
        ...     fw.datasets.fertility(),
        ...     target="rate",
        ...     features=["year"],
        ...     predict="new_groups",
        ...     group="country",
        ...     rng=0,
        ... )
        >>> report.plot().get_xlabel()
        'RMSE'
        """
        from foldwise._audit.render import plots

        description = self._description
        if not curve:
            return plots.plot_estimates(self._estimates, description, ax)
        match one_of("curve", curve, _CURVES):
            case "residuals":
                rows = diagnostics.residuals(self._kept.unpack())
                means = diagnostics.mean_residuals(rows)
                return plots.plot_residuals(rows, means, description.target, ax)
            case "confusion":
                return plots.plot_confusion(diagnostics.confusion(self._kept.unpack()), ax)
            case "calibration":
                bins = diagnostics.calibration(self._kept.unpack())
                return plots.plot_calibration(bins, words.level(self.interval), ax)
            case _:
                record = self.run.record
                if record.output is Output.LABELS:
                    record = diagnostics.with_scores(self._kept.unpack())
                scores = diagnostics.scores(record, description.positive)
                return plots.plot_curve(scores, curve, ax)

    def __repr__(self) -> str:
        return plain_text(self.sentence, self.warnings)

    def _repr_html_(self) -> str:
        from foldwise._audit.render.pages import audit_page

        return audit_page(self._estimates, self._description, self.warnings)


def _provenance(description: Description) -> pd.DataFrame:
    """One row that says what an audit rested on, and how to repeat it."""
    return pd.DataFrame(
        {
            "rows": pd.Series([description.rows], dtype="Int64"),
            "units": pd.Series([description.units], dtype="Int64"),
            "positive": pd.Series([description.positive], dtype=object),
            "seed": pd.Series([description.seed], dtype=object),
            "version": _version(),
        }
    )


@functools.cache
def _version() -> str:
    return importlib.metadata.version("foldwise")


def report_of(examination: Examination) -> Report:
    """The public face of one model's examination."""
    estimates = examination.estimates
    description = examination.description
    return Report(
        naive=estimates.naive,
        interval=description.label_estimate(estimates),
        metric=description.measure,
        split=description.design.split,
        warnings=examination.warnings,
        run=examination.run,
        _estimates=estimates,
        _description=description,
        _kept=Kept(examination.workings),
    )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Ranking:
    """The result of `rank`.

    A notebook shows a ranking as a table, its sentence and its warnings.

    Attributes
    ----------
    best : object
        The name of the model with the best estimate.
    interval : Interval
        The winner's estimate and interval, corrected for its having been chosen.
    sentence : str
        The finding, worded for a report.
    warnings : tuple of str
        One for each cause of a model's failing, and then the winner's own. Each has a `kind`.
    reports : dict
        The `Report` of each model that did not fail, by name, best first.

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
    >>> ranking.best, list(ranking.reports)
    ('ridge', ['ridge', 'lasso'])
    """

    best: Any
    interval: Interval
    sentence: str
    warnings: tuple[str, ...]
    reports: dict[Any, Report]
    _table: pd.DataFrame
    _description: Description

    def to_frame(self) -> pd.DataFrame:
        """Give each model's figures as a row, best first, with its distance from the best.

        Returns
        -------
        pandas.DataFrame
            The columns of `Report.to_frame`, with `difference`, `difference_low` and
            `difference_high` after `gain_high`. Those intervals are paired, and hold together
            whichever model won. A model that failed has an empty row at the end.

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
        >>> (ranking.to_frame().difference_low > 0).to_dict()
        {'ridge': False, 'lasso': True}
        """
        return self._table.copy()

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's interval, and the winner's once its selection is allowed for.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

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
        >>> ranking.plot().get_xlabel()
        'RMSE'
        """
        from foldwise._audit.render.plots import plot_ranking

        intervals = {name: report.interval for name, report in self.reports.items()}
        return plot_ranking(self.interval, intervals, self._description.measure, ax)

    def __repr__(self) -> str:
        return plain_text(self.sentence, self.warnings)

    def _repr_html_(self) -> str:
        from foldwise._audit.render.pages import ranking_page

        return ranking_page(
            lines=self._table.iloc[: len(self.reports)],
            style=self._description.style_beside(self.reports[self.best].interval),
            measure=self._description.measure,
            sentence=self.sentence,
            warnings=self.warnings,
        )
