"""What an audit says: its sentence, table, pictures and warnings."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier

from tests.foldwise.audit.audit_data import (
    FUTURE,
    ZERO,
    audit,
    encoded,
    kinds,
    predictable,
    visits,
)


def warned(report, text):
    return any(text in warning for warning in report.warnings)


@pytest.mark.parametrize("unit", [1e-7, 1e-3, 1, 1e6])
def test_every_form_of_the_report_gives_the_same_figures(unit):
    report = audit(visits().assign(pressure=lambda rows: rows.pressure * unit))
    interval, gain = report.interval, report.gain
    figures = [report.estimate, interval.low, interval.high, report.baseline]
    figures += [gain.estimate, gain.low, gain.high, report.naive]
    ends = r"(\S+) \(95% interval (\S+) to (\S+)\)"
    pattern = rf"at {ends}.*scores (\S+), .* is {ends}.*give (\S+), which is (\d+)% lower"
    *said, percent = re.search(pattern, report.sentence).groups()
    read = [float(text.replace(",", "").replace("−", "-")) for text in said]
    assert read == pytest.approx(figures, abs=0.005 * report.estimate)
    assert int(percent) == round(100 * report.optimism)

    line = report.to_frame().iloc[0]
    names = ["estimate", "low", "high", "baseline", "gain", "gain_low", "gain_high", "naive"]
    assert line[names].tolist() == figures
    page = BeautifulSoup(report._repr_html_(), "html.parser")
    assert page.p.get_text() == report.sentence
    assert [
        [cell.get_text() for cell in row.select("td")] for row in page.select("tbody tr")
    ] == [
        [said[7], "", f"{percent}%"],
        [said[0], f"{said[1]} to {said[2]}", ""],
        [said[3], "", ""],
        [said[4], f"{said[5]} to {said[6]}", ""],
    ]
    assert float(page.circle["cx"]) == pytest.approx(
        20 + 320 * report.naive / interval.high, abs=0.5
    )
    ax = report.plot()
    marks = [drawn.get_xdata()[0] for drawn in ax.lines]
    assert marks == [report.naive, report.estimate, report.baseline]
    assert ax.collections[0].get_segments()[0][:, 0].tolist() == figures[1:3]


def test_names_and_labels_stay_text_in_the_page():
    names = {"pressure": "<script>p</script>", "patient": "$a$ & <b>", "cost": '"><img src=x>'}
    frame = visits().assign(cost=lambda rows: rows.index // 11).rename(columns=names)
    frame.loc[0, "clinic"] = "North<i>"
    report = audit(
        frame,
        encoded(Ridge()),
        target=names["pressure"],
        group=names["patient"],
        features=[names["cost"], "clinic"],
    )
    page = BeautifulSoup(report._repr_html_(), "html.parser")
    assert not page.select("script, b, img, i")
    assert all(name in page.get_text() for name in [*names.values(), "North<i>"])
    assert all(text.count("$") < 2 for text in page.strings)


@pytest.mark.parametrize("predict", ["future", "future_new_groups"])
def test_a_sentence_about_the_future_disclaims_another_regime(predict):
    sentence = audit(predict=predict, time="visit").sentence
    assert "No interval covers a future regime" in sentence
    assert "6 periods from 2024-02-05 to 2024-06-09" in sentence


@pytest.mark.parametrize(
    ("horizon", "words"),
    [
        ("2 months", "2 months"),
        (pd.DateOffset(months=1), "month"),
        (pd.DateOffset(50), "50 days"),
        (np.timedelta64(60, "D"), "60 days"),
        (pd.Timedelta(days=30, hours=12), "30 days 12 hours"),
        (pd.DateOffset(hours=4, days=3, weeks=2, months=1), "1 month 2 weeks 3 days 4 hours"),
        ("1 day", "time point"),  # The visits are 25 days apart.
    ],
)
def test_the_sentence_says_in_words_how_far_ahead_was_tested(horizon, words):
    sentence = audit(predict="future", time="visit", horizon=horizon).sentence
    assert f"over the next {words}, the" in sentence


def test_losses_that_a_few_rows_decide():
    frame = visits(patients=30).sample(frac=1, random_state=0)
    frame.loc[17, "pressure"] *= 10
    assert warned(audit(frame), "One row, with the index 17,")
    labels = frame.assign(pressure=frame.pressure > 125)
    with pytest.raises(ValueError, match=r"probability zero .* log loss is infinite"):
        audit(labels, DecisionTreeClassifier(), loss="log")
    assert audit(labels, DecisionTreeClassifier(), loss="log", metric="auc").metric == "AUC"
    assert kinds(audit(labels, DummyClassifier(), loss="log")) == ["no_gain"]


def test_squares_that_are_too_small_or_not_square():
    frame = predictable()
    spatial = {"predict": "new_places", "group": None, "coords": ["east", "north"]}
    assert kinds(audit(frame, **spatial)) == []
    assert warned(audit(frame, **spatial, block_size=1), "a single place")
    assert kinds(audit(frame, **spatial, block_size=1, buffer=3)) == []
    for name in ["site_lat", "decimalLatitude", "lat_km", "plate"]:
        named = audit(
            frame.rename(columns={"north": name}), **spatial | {"coords": ["east", name]}
        )
        assert (" km " in named.sentence) == (name in ("site_lat", "decimalLatitude"))
    metres = frame.assign(east=frame.east * 2000, north=frame.north * 2000)
    assert "side 20,000, " in audit(metres, **spatial, block_size=20_000).sentence


def test_structure_that_the_split_ignores():
    frame = visits(patients=30)
    assert warned(audit(frame, predict="same_population"), "predict='new_groups'")
    assert warned(audit(frame, time="visit"), "predict='future_new_groups'")
    assert warned(audit(frame, coords=["east", "north"]), "predict='new_places'")


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["dose", "height"], "The feature “height” identifies the group"),
        (["ward", "bed"], "The features “ward” and “bed” together identify"),
        (["height", "ward", "weight"], "The features “height” and “weight” each identify"),
        (["dose", "ward"], None),
    ],
)
def test_features_that_identify_the_group(features, message):
    number = np.arange(30).repeat(11)
    traits = {
        "height": number + 150,
        "weight": number / 2,
        "ward": number // 5,
        "bed": number % 5,
    }
    report = audit(predictable().assign(**traits), features=features)
    assert warned(report, message) if message else report.warnings == ()


def test_rare_classes_and_newcomers_are_pointed_out():
    frame, forward = visits(patients=30), {"predict": "future", "time": "visit"}
    labels = frame.assign(state=["odd"] * 2 + ["well", "ill"] * 164)
    assert warned(
        audit(labels, DummyClassifier(), target="state"), "1 class(es), such as “odd”"
    )
    strangers = frame.assign(patient=frame.index)
    assert warned(audit(strangers, **forward), "100% of the tested rows")
    assert not warned(audit(frame, **forward), "tested rows")


@pytest.mark.parametrize(
    ("options", "caveat"),
    [
        ({"model": DummyRegressor()}, "may be no better than the baseline"),
        ({"model": ZERO}, "is worse than the baseline"),
        ({"predict": "same_population"}, "not for new ones"),
        ({"time": "visit"}, "not for later rows"),
        ({"coords": ["east", "north"]}, "not for new areas"),
        (
            {"frame": predictable().assign(patient=range(330))} | FUTURE,
            "from new groups, and the figure is for that mix",
        ),
    ],
)
def test_advice_that_changes_what_the_figure_means_is_in_the_sentence(options, caveat):
    assert caveat in audit(**{"frame": predictable()} | options).sentence
    assert caveat not in audit(predictable()).sentence


def test_a_plots_labels_fit_its_figure_without_the_books_theme():
    with plt.style.context("default"):
        ax = audit(predict="future_new_groups", time="visit").plot()
        ax.figure.canvas.draw()
    drawn = ax.get_tightbbox()
    assert min(drawn.x0, drawn.y0) >= 0
