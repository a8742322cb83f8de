"""The cost of a whole audit, beside plain cross-validation with as many fits of the model."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import RepeatedKFold, cross_val_score

import foldwise as fw
from foldwise._audit.designs.base import usual_folds
from tools.benchmark.timing import heading, line, milliseconds, seconds

SIZES = (500, 100_000)
FEATURES = list("abcdefg")


@dataclass(frozen=True)
class Job:
    name: str
    model: Any
    target: str
    scoring: str


JOBS = [
    Job("Ridge, RMSE", Ridge(), "amount", "neg_root_mean_squared_error"),
    Job("Ridge, median error", Ridge(), "amount", "neg_median_absolute_error"),
    Job("Logistic, AUC", LogisticRegression(), "is_high", "roc_auc"),
    Job("Logistic, F1", LogisticRegression(), "is_high", "f1"),
    Job("Logistic, AUC of three classes", LogisticRegression(), "band", "roc_auc_ovr"),
]


def table_of(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, len(FEATURES))), columns=FEATURES)
    amount = table.sum(axis=1) + rng.normal(size=rows)
    return table.assign(amount=amount, is_high=amount > 2, band=np.digitize(amount, [-1, 1]))


def report_costs() -> bool:
    """It has no bar, since the peer gives no interval, baseline or checks."""
    heading("Audit of independent rows", "Rows", "Peer", "`audit`", "Speed")
    for job in JOBS:
        for rows in SIZES:
            table = table_of(rows)
            cv = RepeatedKFold(n_splits=usual_folds(rows), n_repeats=3, random_state=0)
            X, y = table[FEATURES], table[job.target]
            peer = partial(cross_val_score, job.model, X, y, scoring=job.scoring, cv=cv)
            ours = partial(
                fw.audit,
                job.model,
                table,
                target=job.target,
                features=FEATURES,
                predict="same_population",
                metric=job.scoring,
                rng=0,
                progress=False,
            )
            theirs, own = seconds(peer, ours)
            times = map(milliseconds, (theirs, own))
            line(job.name, f"{rows:,}", *times, f"{theirs / own:.2g}×")
    return True
