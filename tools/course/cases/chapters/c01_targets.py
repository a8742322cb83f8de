"""Which unlabelled column is the true risk, and which score suits a given training size?"""

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

COLUMNS = ["a", "b", "c", "d"]
DATA_SETS, ROWS = 150, 60
BRIEF = """\
A mill predicts the protein in flour from {p} infrared readings, by least squares. To study \
the method, it simulated many independent data sets of {rows} samples each. Each row of the \
table is one data set. In some order, the columns are the training error of the model fitted \
to all {rows} samples, that model's true risk, a 2-fold score and a {folds}-fold score. All \
four are mean squared errors.

A smaller mill will use the same method, and train it on {size} samples of its own."""
WHAT = {
    "training": "That is the training error. It is the lowest, since the fit suits its rows.",
    "risk": "That is the true risk of the model fitted to all the samples.",
    "halves": "That is the 2-fold score, whose models train on half of the samples.",
    "folds": "That is the score with more folds, whose models train on all folds but one.",
}


def _simulate(rng: np.random.Generator, p: int, folds: int) -> dict[str, np.ndarray]:
    """The errors do not depend on the true coefficients, so those are zero."""
    X, y = rng.normal(size=(DATA_SETS, ROWS, p + 1)), rng.normal(size=(DATA_SETS, ROWS, 1))
    X[:, :, 0] = 1

    def fit(rows: np.ndarray) -> np.ndarray:
        transposed = X[:, rows].transpose(0, 2, 1)
        return np.linalg.solve(transposed @ X[:, rows], transposed @ y[:, rows])

    def error(rows: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        return np.mean((y[:, rows] - X[:, rows] @ coefficients) ** 2, axis=(1, 2))

    def score(k: int) -> np.ndarray:
        tests = np.arange(ROWS) % k == np.arange(k)[:, None]
        return np.mean([error(test, fit(~test)) for test in tests], axis=0)

    everything = np.arange(ROWS)
    fitted = fit(everything)
    return {
        "training": error(everything, fitted),
        "risk": 1 + np.sum(fitted**2, axis=(1, 2)),
        "halves": score(2),
        "folds": score(folds),
    }


def draw(rng: np.random.Generator) -> World:
    p, folds = int(rng.integers(13, 17)), int(rng.integers(3, 6))
    sizes = {"halves": ROWS // 2, "folds": ROWS - ROWS // folds}
    wanted = str(rng.choice(list(sizes)))
    columns = dict(zip(WHAT, rng.permutation(COLUMNS).tolist(), strict=True))
    noise = rng.uniform(15, 35)
    while True:
        found = pd.DataFrame(_simulate(rng, p, folds)).mul(noise).round(2)
        means, sds = found.mean(), found.std()
        # Any sample of the rows must keep the order of the means, and show the steady risk.
        ordered = means.folds > 1.09 * means.risk and means.halves > 1.2 * means.folds
        if ordered and sds.folds > 2 * sds.risk:
            break
    brief = BRIEF.format(p=p, rows=ROWS, folds=folds, size=sizes[wanted])
    hidden = {"columns": columns, "wanted": wanted}
    return World(brief, found.rename(columns=columns)[COLUMNS], hidden)


def key(world: World, table: pd.DataFrame) -> Key:
    columns, wanted = world.hidden["columns"], world.hidden["wanted"]
    other = "folds" if wanted == "halves" else "halves"
    score, rival, risk = (table[columns[role]] for role in (wanted, other, "risk"))
    training = table[columns["training"]]
    miss = np.mean((score - risk) ** 2) ** 0.5

    def column(right: str) -> Choice:
        return Choice(columns[right], {columns[r]: WHAT[r] for r in WHAT if r != right})

    mean_slips = {
        "That score's models train on another number of samples.": rival.mean(),
        f"That is the expected risk at all {ROWS} samples.": risk.mean(),
    }
    miss_slips = {
        "That is the miss of the other score.": np.mean((rival - risk) ** 2) ** 0.5,
        "That is only the bias. Square each row's gap first.": (score - risk).mean(),
        "An SD of the gaps leaves out their mean, the bias.": (score - risk).std(),
        "That is the mean square. Take its root.": miss**2,
    }
    shortfall_slips = {
        "Subtract the training error from the risk.": (training - risk).mean(),
        "Compare with the true risk. A score is pessimistic.": (score - training).mean(),
    }
    return Key(
        {
            "risk": column("risk"),
            "shortfall": Number((risk - training).mean(), shortfall_slips),
            "score": column(wanted),
            "expected risk": Number(score.mean(), mean_slips),
            "miss": Number(miss, miss_slips),
        },
        f"The score is unbiased for the expected risk at its own training size, yet it misses "
        f"the fitted model's risk by {miss / risk.std():.1f} times the SD of that risk.",
    )
