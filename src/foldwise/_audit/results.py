"""What `audit` and `rank` return.

The HTML and the plots load Matplotlib, which is slow, so they are imported only when needed.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.examination import Examination
from foldwise._audit.render.sentences import audit_sentence
from foldwise._audit.render.text import plain_text
from foldwise._engine.run import Run
from foldwise._inference.interval import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report:
    """The result of `audit`.

    For squared loss, every figure is on the RMSE scale. A notebook shows a report as a table, a
    picture, its sentence and its warnings.

    Attributes
    ----------
    naive : float
        The estimate from random folds, on the rows that the matching split tested.
    interval : Interval
        The estimate from the matching split, with its interval.
    metric : str
        The name of the figures, such as "RMSE" or "error rate".
    split : str
        The name of the matching split.
    warnings : tuple of str
        Reasons for caution, in plain words. Each also has a `kind`, such as "no_gain".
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
            `optimism`, `baseline`, `gain`, `gain_low` and `gain_high`.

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
        return pd.DataFrame([row])

    def plot(self, *, curve: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the estimates, interval and baseline, or a curve of the held-out scores.

        Parameters
        ----------
        curve : {"roc", "precision_recall", "calibration"}, optional
            A curve to draw in place of the estimates. It needs two classes, and scores.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Raises
        ------
        ValueError
            If a curve is asked of a run without two classes and scores, or a calibration curve
            of one with weights.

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
        from foldwise._audit.render.plots import plot_curve, plot_estimates

        if curve:
            return plot_curve(self.run.record, curve, self._description.positive, ax)
        return plot_estimates(self._estimates, self._description, ax)

    def __repr__(self) -> str:
        return plain_text(self.sentence, self.warnings)

    def _repr_html_(self) -> str:
        from foldwise._audit.render.pages import audit_page

        return audit_page(self._estimates, self._description, self.warnings)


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
        The winner's estimate and interval, moved to allow for its having been chosen.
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
            The columns of `Report.to_frame`, and then `difference`, `difference_low` and
            `difference_high`. Those intervals are paired, and hold together by Bonferroni's
            rule. A model that failed has an empty row at the end.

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
