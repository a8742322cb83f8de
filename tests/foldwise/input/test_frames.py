"""Arrow-backed pandas and polars give what plain pandas gives."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import foldwise as fw
from foldwise._input.frames import as_plain_pandas
from tests.foldwise.audit.audit_data import audit, encoded, visits

ROWS = visits().assign(
    zoned=lambda rows: rows.visit.dt.tz_localize("Europe/Berlin"),
    day=lambda rows: rows.visit.dt.date,
    text=lambda rows: rows.visit.dt.strftime("%d/%m/%Y"),
    step=lambda rows: rows.groupby("patient").cumcount(),
)
ARROW = pa.Table.from_pandas(ROWS).to_pandas(types_mapper=pd.ArrowDtype)
POLARS = pl.from_pandas(ROWS)
each_library = pytest.mark.parametrize("frame", [ARROW, POLARS], ids=["arrow", "polars"])
each_time = pytest.mark.parametrize("time", ["visit", "zoned", "day", "text", "step"])
FEATURES = ["dose", "cost"]


@pytest.mark.parametrize(
    "convert", [pl.from_arrow, lambda table: table.to_pandas(types_mapper=pd.ArrowDtype)]
)
def test_each_type_becomes_the_one_that_pyarrow_chooses(convert):
    rows = ROWS.assign(
        flag=ROWS.dose > 5,
        kind=ROWS.clinic.astype("category"),
        wait=ROWS.visit - ROWS.visit.min(),
    )
    whole = pa.Table.from_pandas(rows).replace_schema_metadata()
    for table in (whole, whole.take([0, None, 20, 30])):
        expected, found = table.to_pandas(date_as_object=False), as_plain_pandas(convert(table))
        expected["day"] = expected.day.astype(found.day.dtype)
        pd.testing.assert_frame_equal(found, expected)


def test_an_enum_keeps_its_order_and_a_list_stays_in_its_cell():
    size = pl.Series(["low", "high"], dtype=pl.Enum(["low", "high"]))
    found = as_plain_pandas(pl.DataFrame({"size": size, "pair": [{"a": 1, "b": 2}] * 2}))
    assert found["size"].max() == "high"
    assert found.shape == (2, 2)


@pytest.mark.parametrize("value", [None, "a", [1], np.ones(2), ROWS, ROWS.dose, ROWS.index])
def test_anything_else_is_untouched(value):
    assert as_plain_pandas(value) is value


def test_labels_and_other_columns_survive_and_the_input_is_not_modified():
    mixed = ARROW[["dose", "cost"]].assign(kind=ROWS.clinic.astype("category"))
    mixed = mixed.set_axis(["a", "a", 3], axis=1).set_axis(ROWS.patient)
    before, found = mixed.copy(), as_plain_pandas(mixed)
    assert found.dtypes.tolist() == [float, "int64", "category"]
    assert found.index.equals(mixed.index)
    assert found.columns.equals(mixed.columns)
    pd.testing.assert_frame_equal(mixed, before)


@each_library
@each_time
def test_splitters_evaluate_and_intervals(frame, time):
    def results(rows):
        gap = 1 if time == "step" else "25 days"
        X, y, panel = rows[FEATURES], rows["pressure"], rows[["patient", time]]
        run = fw.evaluate(Ridge(), X, y, cv=fw.WalkForward(3, gap=gap), groups=rows[time])
        grouped = fw.evaluate(Ridge(), X, y, groups=rows["patient"], rng=0)
        return [
            *(train.sum() for train, _ in fw.PanelForward(2, gap=gap).split(X, groups=panel)),
            fw.intervals.hac(run, times=rows[time]).se,
            fw.intervals.hac(y, times=rows[time]).se,
            fw.intervals.cluster(grouped, rows["patient"]).se,
            fw.compare.diebold_mariano(y, rows["dose"], times=rows[time]).statistic,
        ]

    assert results(frame) == pytest.approx(results(ROWS))


@each_library
def test_mistakes_get_their_usual_errors(frame):
    with pytest.raises(ValueError, match="may be different models"):
        fw.intervals.fold_t(frame[FEATURES])
    with pytest.raises(ValueError, match=r"y \(column 'clinic'\)"):
        fw.evaluate(Ridge(), frame[FEATURES], frame["clinic"])


def future(frame, time="visit"):
    options = {"predict": "future", "time": time, "features": ["dose", "clinic"]}
    return audit(frame, encoded(Ridge()), **options, gap=1 if time == "step" else "25 days")


@each_library
@each_time
def test_audit(frame, time):
    found, expected = (
        future(frame if frame is ARROW else as_plain_pandas(frame), time),
        future(ROWS, time),
    )
    assert (found.sentence, found.interval) == (expected.sentence, expected.interval)


def test_audit_takes_a_polars_frame():
    assert future(POLARS).run.losses.equals(future(ROWS).run.losses)


def test_polars_columns_are_paired_by_position():
    rows = ROWS.sample(frac=1, random_state=0)
    y, groups = pl.from_pandas(rows.pressure), pl.from_pandas(rows.patient)
    found = fw.evaluate(Ridge(), rows[FEATURES], y, groups=groups, rng=0)
    expected = fw.evaluate(Ridge(), rows[FEATURES], rows.pressure, groups=rows.patient, rng=0)
    assert fw.intervals.cluster(found, groups) == fw.intervals.cluster(expected, rows.patient)


def test_an_estimator_written_for_polars_gets_polars():
    model = make_pipeline(FunctionTransformer(lambda X: X.select(pl.col("dose"))), Ridge())
    found = fw.evaluate(model, POLARS[FEATURES], POLARS["pressure"], rng=0)
    expected = fw.evaluate(Ridge(), ROWS[["dose"]], ROWS.pressure, rng=0)
    assert found.risk == pytest.approx(expected.risk)


def test_polars_needs_no_pyarrow():
    program = """
import datetime, sys
sys.modules["pyarrow"] = None
import polars as pl
from foldwise._input.frames import as_plain_pandas
now = datetime.datetime.now(datetime.UTC)
frame = pl.DataFrame({"a": [now], "b": [now.date()], "c": ["x"], "d": [1]})
frame = frame.with_columns(e=pl.col("c").cast(pl.Categorical))
assert [dtype.kind for dtype in as_plain_pandas(frame).dtypes] == list("MMOiO")
"""
    subprocess.run([sys.executable, "-c", program], check=True)
