"""Which band is irrelevant, and how many folds train on as many rows as the model will?"""

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

BANDS = [f"band{number}" for number in range(1, 8)]
ROWS = 90
USES = {
    "two": "Each mill will fit its own model, to half as many samples as this table has",
    "three": "Each mill will fit its own model, to two thirds as many samples as this "
    "table has",
    "all": "The model will be fitted once, to every sample in this table",
}
BRIEF = """\
Each row is a sample of grain, with its absorbance in seven bands of light and its protein \
content, y. All the grain comes from one population. The learner is least squares with an \
intercept.

{use}. The laboratory wants to know what mean squared error to expect."""


def draw(rng: np.random.Generator) -> World:
    irrelevant, design = str(rng.choice(BANDS)), str(rng.choice(list(USES)))
    real = [band for band in BANDS if band != irrelevant]
    X = rng.normal(size=(ROWS, len(real)))
    slopes = rng.uniform(0.9, 1.3, len(real)) * rng.choice([-1, 1], len(real))
    # The irrelevant band echoes the others, so that on its own it predicts the target well.
    echo = (X * np.sign(slopes)).sum(axis=1) / len(real) ** 0.5
    columns = dict(zip(real, X.T, strict=True))
    columns[irrelevant] = 0.6 * echo + 0.8 * rng.normal(size=ROWS)
    table = pd.DataFrame({band: (5 + columns[band]).round(3) for band in BANDS})
    y = 14 + (X * slopes).sum(axis=1) + rng.normal(0, rng.uniform(0.35, 0.5), ROWS)
    hidden = {"irrelevant": irrelevant, "design": design}
    return World(BRIEF.format(use=USES[design]), table.assign(y=y.round(2)), hidden)


def _figures(table: pd.DataFrame, bands: list[str]) -> dict[str, float]:
    X, y = np.column_stack([np.ones(len(table)), table[bands]]), table.y.to_numpy()
    n, d = X.shape
    Q = np.linalg.qr(X)[0]
    residuals, leverages = y - Q @ (Q.T @ y), (Q**2).sum(axis=1)
    training = np.mean(residuals**2)
    found = {
        "training": training,
        "all": np.mean((residuals / (1 - leverages)) ** 2),
        "gcv": training / (1 - d / n) ** 2,
        "gcv without the intercept": training / (1 - (d - 1) / n) ** 2,
    }
    for name, folds in {"two": 2, "three": 3}.items():
        errors = np.empty(n)
        for fold in range(folds):
            test = np.arange(n) % folds == fold
            errors[test] = y[test] - X[test] @ np.linalg.lstsq(X[~test], y[~test])[0]
        found[name] = np.mean(errors**2)
    return found


def key(world: World, table: pd.DataFrame) -> Key:
    irrelevant, design = world.hidden["irrelevant"], world.hidden["design"]
    real = [band for band in BANDS if band != irrelevant]
    six, seven = _figures(table, real), _figures(table, BANDS)
    n = len(table)
    sizes = {"two": n // 2, "three": 2 * n // 3, "all": n - 1}
    why_not = {
        name: f"That trains on {size} rows, which is another point on the learning curve."
        for name, size in sizes.items()
        if name != design
    }
    kept, training = "You kept the irrelevant band.", "That is the training error."
    other_designs = {
        f"That is the score with {sizes[name]} training rows.": six[name] for name in why_not
    }
    gcv_slips = {
        kept: seven["gcv"],
        training: six["training"],
        "Count the intercept among the coefficients.": six["gcv without the intercept"],
    }
    needed = "Without that band the leave-one-out score is far higher."
    verdict = "keep it by chance" if seven["all"] < six["all"] else "drop it"
    return Key(
        {
            "irrelevant": Choice(irrelevant, dict.fromkeys(real, needed)),
            "folds": Choice(design, why_not),
            "score": Number(
                six[design], {kept: seven[design], training: six["training"], **other_designs}
            ),
            "gcv": Number(six["gcv"], gcv_slips),
        },
        f"Your folds train on {sizes[design]} rows, and that is the size that their score is "
        f"about. Leave-one-out scores {seven['all']:#.4g} with the irrelevant band and "
        f"{six['all']:#.4g} without, so the lowest score would {verdict}.",
    )
