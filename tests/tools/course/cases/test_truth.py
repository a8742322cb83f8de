"""The capstone's known truth: its closed form, and how near the two estimates come to it."""

import os

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from tools.course.cases.bank import PRACTICE, Bank
from tools.course.cases.chapters import c17_capstone as firm
from tools.course.exercise_sets import SOURCE
from tools.notebooks import read

NAME = "17-capstone"
SECRET = os.environ.get("CASE_SECRET", "the secret of these tests")
JOBS = 200_000


@pytest.fixture(scope="module")
def cases():
    bank = Bank(NAME, SECRET)
    return [bank.case(f"s{20260000 + index}") for index in range(200)]


@pytest.mark.parametrize("trend", firm.TRENDS)
@pytest.mark.parametrize("split", firm.USES)
def test_the_closed_form_is_the_error_on_fresh_jobs(split, trend):
    rng = np.random.default_rng(17)
    world = firm.draw(rng)
    while (world.hidden["split"], world.hidden["trend"]) != (split, trend):
        world = firm.draw(rng)
    hidden, group = world.hidden, world.hidden["group"]
    # Few rows, so that the errors of the fitted coefficients are a visible part of the risk.
    table = world.table.sample(60, random_state=rng)
    done = table.dropna()
    columns = make_column_transformer(
        ("passthrough", hidden["honest"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [group]),
    )
    model = make_pipeline(columns, Ridge(alpha=1)).fit(done, done.y)

    first, last = (1, 24) if split == "groups" else (25, 24 + hidden["horizon"])
    if split == "forward":
        label = rng.integers(1, firm.GROUPS + 1, JOBS)
        effect = hidden["effects"][label - 1]
    else:
        label, effect = -1, rng.normal(0, hidden["effect_sd"], JOBS)
    fresh = firm.jobs(hidden, rng.integers(first, last + 1, JOBS), effect, rng)
    losses = (fresh.y - model.predict(fresh.assign(**{group: label}))) ** 2
    assert firm.true_rmse(world, table) ** 2 == pytest.approx(
        losses.mean(), abs=4 * losses.sem()
    )


def test_the_honest_estimate_is_near_the_truth_and_the_claim_is_not(cases):
    figures = pd.DataFrame(
        {
            "claimed": world.hidden["claimed"],
            "honest": key.parts["honest rmse"].right,
            "truth": firm.true_rmse(world, world.table),
        }
        for world, key in cases
    )
    honest, claimed = figures.honest / figures.truth, figures.claimed / figures.truth
    assert (honest - 1).abs().median() < 0.12
    assert honest.between(0.6, 1.5).all()
    assert claimed.max() < 0.4


def test_the_feedback_sets_the_three_figures_side_by_side(cases):
    for world, key in cases:
        truth = firm.true_rmse(world, world.table)
        for figure in (world.hidden["claimed"], key.parts["honest rmse"].right, truth):
            assert f"{figure:.2f}" in key.moral


def test_the_solution_quotes_the_truth_of_the_practice_case():
    world, _ = Bank(NAME).case(PRACTICE)
    cells = read(SOURCE / NAME / f"{NAME}.ipynb").cells
    (why,) = (found.source for found in cells if found.id == "case-why")
    assert f"claimed {world.hidden['claimed']:.2f}." in why
    assert f"The true RMSE is {firm.true_rmse(world, world.table):.2f}." in why
