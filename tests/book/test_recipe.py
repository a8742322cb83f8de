"""Chapter 16's one block, pasted into a script and pointed at another file."""

import ast
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import foldwise as fw
from tools.notebooks import ROOT, read

(RECIPE,) = (c.source for c in read(ROOT / "book" / "16-audit.ipynb").cells if c.id == "recipe")
RATES = fw.datasets.fertility()
# Ten folds of ten countries leave one out at a time, so scikit-learn can make the same splits.
RATES = RATES[RATES.country.isin(RATES.country.unique()[:10])][["country", "year", "rate"]]
RATES = RATES.assign(era=np.where(RATES.year < 1990, "early", "late"))


def paste(folder, **changes):
    """Run the block, with a new value on each line that is marked, and on no other."""
    lines, script = RECIPE.splitlines(), ast.parse(RECIPE)
    marked = [step for step in script.body if lines[step.lineno - 1].endswith("# CHANGE")]
    assert [step.targets[0].id for step in marked] == list(changes)
    for step, value in zip(marked, changes.values(), strict=True):
        step.value = ast.parse(value, mode="eval").body
    path = folder / "script.py"
    path.write_text(ast.unparse(script), "utf-8")
    return runpy.run_path(str(path), {"LinearRegression": LinearRegression})


def as_a_spreadsheet_saves_it(rows):
    text = rows.iloc[::-1].rename(columns=lambda name: f"{name.upper()} ")
    return "\ufeff" + text.to_csv(index=False, sep=";") + ";;;\n"


@pytest.mark.parametrize(
    "save", [lambda rows: rows.to_csv(index=False), as_a_spreadsheet_saves_it]
)
def test_it_audits_another_file_and_fits_the_final_model(tmp_path, capsys, save):
    (tmp_path / "rates.csv").write_text(save(RATES), "utf-8")
    left = paste(
        tmp_path,
        path=repr(str(tmp_path / "rates.csv")),
        target="'rate'",
        features="['year', 'era']",
        question="{'predict': 'new_groups', 'group': 'country'}",
        learner="LinearRegression()",
    )
    X, y = pd.get_dummies(RATES[["year", "era"]], drop_first=True), RATES.rate
    held_out = cross_val_predict(
        LinearRegression(), X, y, groups=RATES.country, cv=LeaveOneGroupOut()
    )
    rmse = np.sqrt(np.mean((y - held_out) ** 2))
    assert left["report"].estimate == pytest.approx(rmse)
    assert f"is estimated at {rmse:.2f}" in " ".join(capsys.readouterr().out.split())
    final = left["model"].predict(RATES[["year", "era"]])
    assert final == pytest.approx(LinearRegression().fit(X, y).predict(X))


@pytest.mark.parametrize("spelling", ["1.{}", "1000000000000000{:02}"])
def test_ids_that_look_like_numbers_stay_apart(tmp_path, spelling):
    ids = [spelling.format(number) for number in pd.factorize(RATES.country)[0] + 1]
    (tmp_path / "rates.csv").write_text(
        as_a_spreadsheet_saves_it(RATES.assign(country=ids)), "utf-8"
    )
    left = paste(
        tmp_path,
        path=repr(str(tmp_path / "rates.csv")),
        target="'rate'",
        features="['year']",
        question="{'predict': 'new_groups', 'group': 'country'}",
        learner="LinearRegression()",
    )
    assert "from 10 groups" in left["report"].sentence
