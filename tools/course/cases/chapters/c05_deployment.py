"""Three clients share one model. Whom does random CV mislead, and in which direction?"""

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

ROUTES, DAYS, ROWS = 12, 120, 600
USES = {
    "random": "night trips on these routes and days, whose records were lost at random",
    "blocked": "all trips on these routes in the next {horizon} days",
    "grouped": "all trips on these days on other routes, which kept no records",
}
BRIEF = """\
Each row is a bus trip, with its route, its day (1 to 120), whether it ran at night, and its \
length in minutes, y. The learner predicts the mean y of the training trips on the same route, \
or of all the training trips if that route has none. Three clients want to use it.

A will predict {}.

B will predict {}.

C will predict {}."""
NEEDS = {
    "random": "The client's trips are from known routes and days, so nothing is a leak.",
    "blocked": "The client's trips come after all the training trips, on known routes.",
    "grouped": "The client's trips are on routes with no training trips, in known days.",
}


def draw(rng: np.random.Generator) -> World:
    split, horizon = str(rng.choice(list(USES))), int(rng.choice([25, 30, 35]))
    clients = [str(name) for name in rng.permutation(list(USES))]
    while True:
        route, fold = (rng.permutation(ROWS) % count for count in (ROUTES, 5))
        day, night = np.arange(ROWS) * DAYS // ROWS + 1, rng.permutation(ROWS) % 4 == 0
        y = rng.normal(size=ROWS)
        if split == "random":
            y[night] *= rng.uniform(0.3, 0.4)
        elif split == "blocked":
            y += rng.choice([-1, 1]) * rng.uniform(5, 7) * (day / DAYS) ** 3
        else:
            y += rng.permutation(np.linspace(-1, 1, ROUTES))[route] * rng.uniform(2.6, 3.6)
        table = pd.DataFrame({"route": route + 1, "day": day, "night": night.astype(int)})
        table = table.assign(fold=fold + 1, y=(60 + rng.uniform(2.5, 4) * y).round(2))
        naive, losses = _losses(table, horizon)
        gaps = {name: abs(np.log(_rmse(own) / _rmse(naive))) for name, own in losses.items()}
        # Wide enough for the same client to stand out in any student's rows.
        if gaps.pop(split) > 0.55 and max(gaps.values()) < 0.05:
            break
    brief = BRIEF.format(*(USES[name].format(horizon=horizon) for name in clients))
    return World(brief, table, {"split": split, "horizon": horizon, "clients": clients})


def _rmse(losses: np.ndarray) -> float:
    return float(np.sqrt(losses.mean()))


def _losses(table: pd.DataFrame, horizon: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The squared errors of random CV, and of each client's matching split."""
    route, day, night, fold, y = (table[name].to_numpy() for name in table)

    def held_out(test: np.ndarray) -> np.ndarray:
        counts = np.bincount(route[~test], minlength=ROUTES + 1)
        sums = np.bincount(route[~test], y[~test], minlength=ROUTES + 1)
        means = np.where(counts, sums / np.maximum(counts, 1), y[~test].mean())
        return test * (y - means[route]) ** 2

    naive, grouped = (
        np.sum([held_out(labels == label) for label in np.unique(labels)], axis=0)
        for labels in (fold, route)
    )
    late = day > DAYS - horizon
    return naive, {
        "random": naive[night == 1],
        "blocked": held_out(late)[late],
        "grouped": grouped,
    }


def key(world: World, table: pd.DataFrame) -> Key:
    split = world.hidden["split"]
    letters = dict(zip(world.hidden["clients"], "ABC", strict=True))
    shuffled, losses = _losses(table, world.hidden["horizon"])
    naive, proper = _rmse(shuffled), _rmse(losses[split])
    others = [name for name in USES if name != split]
    squared = "That is the mean squared error. Take its root."
    near = "That client's matching split gives nearly the score of random CV."
    return Key(
        {
            "client": Choice(letters[split], {letters[name]: near for name in others}),
            "split": Choice(split, dict.fromkeys(others, NEEDS[split])),
            "random rmse": Number(
                naive, {squared: naive**2, "That is the client's own RMSE.": proper}
            ),
            "matching rmse": Number(
                proper,
                {squared: proper**2, "That is random CV, scored on all the rows.": naive}
                | {
                    f"That is the RMSE for client {letters[name]}.": _rmse(losses[name])
                    for name in others
                },
            ),
            "optimism": Number(
                1 - naive / proper,
                {
                    "The sign is wrong. Optimism is positive when a score is too low.": (
                        naive / proper - 1
                    ),
                    "Divide by the matching RMSE, not the random one.": proper / naive - 1,
                    "Compare the RMSEs, not their squares.": 1 - (naive / proper) ** 2,
                },
            ),
        },
        f"Client {letters[split]} should expect {proper / naive:.1f} times the error that "
        "random CV reports. The same score is a fair guide for the other two, so it is "
        "neither right nor wrong until the use is named.",
    )
