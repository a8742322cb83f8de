"""How far from the survey are the places to be predicted, and which buffer imitates that?"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tools.course.cases import Choice, Key, Number, World

BUFFERS = [0, 5, 10, 20]
VILLAGES, BOREHOLES, WELLS = 24, 192, 60
BRIEF = """\
Each row is a place, with its coordinates in kilometres. At a borehole, the depth of the water \
has been measured, in metres. A row with no depth is the site of a planned well.

The learner is {k} nearest neighbours on the two coordinates. It will be fitted to all the \
boreholes, and will predict the depth at the planned wells."""


def draw(rng: np.random.Generator) -> World:
    buffer, k = int(rng.choice(BUFFERS)), int(rng.integers(2, 7))
    while True:
        villages = rng.uniform(35, 85, (VILLAGES, 2))[np.arange(BOREHOLES) % VILLAGES]
        holes = rng.normal(villages, 1.5).round(3)
        apart = cdist(holes, holes)
        # A tie, or a borehole on the edge of a buffer, would leave the answer open.
        on_edge = any(np.abs(apart - width).min() < 1e-9 for width in BUFFERS[1:])
        if np.diff(np.sort(apart)).min() > 1e-9 and not on_edge:
            break
    # Each well is about as far from the survey as some held-out borehole is under the buffer.
    tested = np.where(apart > buffer, apart, np.inf).min(axis=1)
    wanted = np.quantile(tested, np.linspace(0.02, 0.98, WELLS)) * rng.uniform(0.9, 1.1, WELLS)
    sites = rng.uniform(5, 115, (WELLS, 100, 2))
    sites[:, :20] = rng.normal(holes[rng.integers(BOREHOLES, size=(WELLS, 20))], 1.5)
    gaps = cdist(sites.reshape(-1, 2), holes).min(axis=1).reshape(WELLS, -1)
    wells = sites[np.arange(WELLS), np.abs(gaps - wanted[:, None]).argmin(axis=1)].round(3)

    waves, phases = rng.normal(0, 1 / 10, (2, 40)), rng.uniform(0, 2 * np.pi, 40)
    surface = np.cos(holes @ waves + phases).sum(axis=1)
    surface = (surface - surface.mean()) / surface.std()
    depth = 50 + rng.uniform(6, 9) * (surface + rng.normal(0, 0.25, BOREHOLES))
    table = pd.DataFrame(np.vstack([holes, wells]), columns=["east", "north"])
    table["depth"] = pd.Series(depth.round(2))
    table = table.iloc[rng.permutation(len(table))].reset_index(drop=True)
    return World(BRIEF.format(k=k), table, {"buffer": buffer, "k": k})


def _area(first: np.ndarray, second: np.ndarray) -> float:
    """The area between two cumulative distributions."""
    steps = np.sort(np.concatenate([first, second]))
    one, other = ((each[:, None] <= steps[:-1]).mean(axis=0) for each in (first, second))
    return float(np.abs(one - other) @ np.diff(steps))


def key(world: World, table: pd.DataFrame) -> Key:
    buffer, k = world.hidden["buffer"], world.hidden["k"]
    places, measured = table[["east", "north"]].to_numpy(), table.depth.notna().to_numpy()
    holes, y = places[measured], table.depth.to_numpy()[measured]
    apart, to_wells = cdist(holes, holes), cdist(places[~measured], holes)
    needed = to_wells.min(axis=1)
    mismatch, rmse = {}, {}
    for width in BUFFERS:
        distances = np.where(apart > width, apart, np.inf)
        nearest = np.argpartition(distances, k)[:, :k]
        mismatch[width] = _area(distances.min(axis=1), needed)
        rmse[width] = np.mean((y - y[nearest].mean(axis=1)) ** 2) ** 0.5

    def figure(values: dict[int, float]) -> Number:
        slips = {f"That is for a buffer of {w} km.": values[w] for w in BUFFERS if w != buffer}
        return Number(values[buffer], slips)

    distance_slips = {
        "Measure from each well, not from each borehole.": to_wells.min(axis=0).mean(),
        "Measure to the nearest borehole only.": np.sort(to_wells)[:, :k].mean(),
        "That is the median. Give the mean.": np.median(needed),
    }
    wrong = {
        str(width): "Its test points have nearer neighbours than the wells will have."
        if width < buffer
        else "Its neighbours are further off than the wells' will be. Wider is not safer."
        for width in BUFFERS
        if width != buffer
    }
    return Key(
        {
            "distance": Number(needed.mean(), distance_slips),
            "buffer": Choice(str(buffer), wrong),
            "mismatch": figure(mismatch),
            "rmse": figure(rmse),
        },
        f"One learner and one survey give RMSEs from {min(rmse.values()):.1f} to "
        f"{max(rmse.values()):.1f} m, according to the buffer. The wells' distances from the "
        f"survey pick out {rmse[buffer]:.1f} m, without a look at any depth.",
    )
