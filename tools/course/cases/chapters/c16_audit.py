"""From a client's request and an untidy file to the question, the features and the figures."""

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

FEATURES = ["x1", "x2", "x3", "x4"]
ROOFS, WEEKS, ROWS, SPOILT = 20, 14, 250, 20
REQUESTS = {
    "same_population": "Our logger lost readings here and there, at random, so some of these "
    "roofs' weeks are not in the file. We want to fill them in.",
    "new_groups": "We look after other roofs too, which have never had meters. We want to "
    "know what they produced over the weeks that the file covers.",
    "future": "We must tell the grid what each of these roofs will produce. Every Sunday we "
    "will refit the model, and give a figure for the week ahead.",
    "future_new_groups": "Every Sunday we will refit the model, and tell the customers whose "
    "panels are switched on that night what to expect in their first week.",
}
MEANINGS = {
    "same_population": "more rows from the same roofs and weeks",
    "new_groups": "other roofs in the same weeks",
    "future": "the same roofs in later weeks",
    "future_new_groups": "other roofs in later weeks",
}
FAULTS = {
    "repeats": "No row appears twice.",
    "spelling": "Each roof is spelt in one way only.",
    "code": "Every value of y is a possible one.",
}
BRIEF = """\
Each row is a week of one roof's solar panels, and y is their output in kilowatt-hours. The \
owner writes: "{request}"

The learner is least squares, with an intercept. If you walk forward, test weeks {first} \
to 14."""


def draw(rng: np.random.Generator) -> World:
    predict, fault, late = (str(rng.choice(list(o))) for o in (REQUESTS, FAULTS, FEATURES))
    first = int(rng.integers(8, 12))
    roof, week = np.divmod(rng.choice(ROOFS * WEEKS, ROWS, replace=False), WEEKS)
    X = 0.8 * rng.normal(size=(ROOFS, 3))[roof] + 0.6 * rng.normal(size=(ROWS, 3))
    y = X @ rng.uniform(2.5, 4, 3) + rng.choice([-0.5, 0.5]) * (week - WEEKS / 2)
    y += 4 * rng.permutation(np.linspace(-1, 1, ROOFS))[roof] + rng.normal(0, 2, ROWS)
    X = np.insert(X, FEATURES.index(late), y / y.std() + rng.normal(0, 0.02, ROWS), axis=1)
    table = pd.DataFrame({"roof": [f"R{each + 1:02}" for each in roof], "week": week + 1})
    table[FEATURES], table["y"] = (50 + 8 * X).round(1), (70 + y).round(2)

    # The rows are in random order, so the first few are a random choice.
    spoilt = table.index < SPOILT
    if fault == "repeats":
        table = pd.concat([table[:-SPOILT], table[spoilt]])
    elif fault == "spelling":
        table.loc[spoilt, "roof"] = table.roof[spoilt].str.lower()
    else:
        table.loc[spoilt, "y"] = -99
    table = table.iloc[rng.permutation(ROWS)].reset_index(drop=True)
    hidden = {"predict": predict, "fault": fault, "late": late, "first": first}
    return World(BRIEF.format(request=REQUESTS[predict], first=first), table, hidden)


def _rmse(table: pd.DataFrame, features: list[str], predict: str, first: int) -> float:
    """With no features, least squares is the training mean."""
    roof, week, y = pd.factorize(table.roof)[0], table.week.to_numpy(), table.y.to_numpy()
    X = np.column_stack([np.ones(len(y)), *(table[name].to_numpy() - 50 for name in features)])
    # Row i marks the rows from which row i is predicted.
    train, test = ~np.eye(len(y), dtype=bool), np.ones(len(y), dtype=bool)
    if predict.endswith("new_groups"):
        train &= roof[:, None] != roof
    if predict.startswith("future"):
        train, test = train & (week[:, None] > week), week >= first
    grams = np.tensordot(train[test], X[:, :, None] * X[:, None], 1)
    slopes = np.linalg.solve(grams, (train[test] @ (X * y[:, None]))[..., None])
    return float(np.mean((y[test] - (X[test] * slopes[..., 0]).sum(axis=1)) ** 2) ** 0.5)


def key(world: World, table: pd.DataFrame) -> Key:
    predict, fault, late, first = (
        world.hidden[name] for name in ("predict", "fault", "late", "first")
    )
    clean = table[table.y > 0].drop_duplicates().assign(roof=lambda t: t.roof.str.upper())
    known = [name for name in FEATURES if name != late]
    others = {name: f"That is for {MEANINGS[name]}." for name in REQUESTS if name != predict}
    leaking = _rmse(clean, FEATURES, predict, first)

    def figure(features: list[str], slips: dict[str, float]) -> Number:
        slips |= {hint: _rmse(clean, features, name, first) for name, hint in others.items()}
        # The spelling of a roof matters only to a split that holds roofs out.
        if fault != "spelling" or predict.endswith("new_groups"):
            slips["Repair the file first."] = _rmse(table, features, predict, first)
        return Number(_rmse(clean, features, predict, first), slips)

    model = figure(known, {"Leave out the column that is not known in time.": leaking})
    baseline = figure([], {"That is the SD of y. Use the same split.": clean.y.std()})
    honest = "It is related to y, but far too loosely to be y in other units."
    return Key(
        {
            "fault": Choice(
                fault, {name: why for name, why in FAULTS.items() if name != fault}
            ),
            "late column": Choice(late, dict.fromkeys(known, honest)),
            "predict": Choice(predict, others),
            "rmse": model,
            "baseline rmse": baseline,
        },
        f"For {MEANINGS[predict]}, the RMSE is {model.right:.2f} kWh, against "
        f"{baseline.right:.2f} for the mean. With {late} it would seem to be {leaking:.2f}, "
        "even under the right split, since a split hides rows and not columns.",
    )
