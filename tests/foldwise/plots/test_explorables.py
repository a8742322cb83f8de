"""What the explorable figures store. tests/browser checks what their scripts make of it."""

import base64
import io
import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from foldwise import plots
from foldwise.montecarlo import Estimate

INDEX = pd.MultiIndex.from_product([[1, 2], [0, 1, 4]], names=["Slope", "Step"])
LINES = pd.DataFrame({"Height": [slope * step for slope, step in INDEX]}, index=INDEX)
PANEL = pd.DataFrame({"Shop": list("AAABBB"), "Day": [1, 2, 3] * 2})
SPLITS = {"Random": [([0, 2, 3, 5], [1, 4])], "Grouped": [([3, 4], [0, 1, 2])]}


def curves(table=LINES, **options):
    defaults = {"lines": {"Height": plots.TRUTH}, "ylabel": "Metres"}
    return plots.explore_curves(table, **defaults | options)


def viewer(panel=PANEL, splits=SPLITS, **options):
    shop = panel.iloc[:, 0].to_numpy()
    defaults = {"leaks": {"New": shop[:, None] == shop}, "matching": {"New": "Grouped"}}
    return plots.explore_splits(panel, splits, **defaults | options)


def soup(figure):
    return BeautifulSoup(figure._repr_html_(), "html.parser")


def stored(figure):
    return json.loads(re.search(r"\n\}\)\((.*)\)$", soup(figure).script.string)[1])


@pytest.mark.parametrize("make", [curves, viewer])
def test_one_output_has_html_and_a_still_and_leaves_no_second_figure(make):
    plt.close("all")
    shown, _ = DisplayFormatter().format(make())
    assert set(shown) == {"text/plain", "text/html", "image/png"}
    assert shown["text/html"] == make()._repr_html_()
    assert len(shown["text/html"]) < 10_000
    picture = Image.open(io.BytesIO(base64.b64decode(shown["image/png"])))
    assert np.asarray(picture.convert("L")).min() < 100
    assert plt.get_fignums() == []


def test_points_are_placed_where_the_axes_say():
    data = stored(curves())
    (zero, _), *_, (top, label) = data["yTicks"]
    heights = (np.array(data["columns"][0]["y"]) - zero) / (top - zero) * float(label)
    assert heights == pytest.approx(np.array([[0, 1, 4], [0, 2, 8]]), abs=0.02)
    assert data["x"] == [0, 250, 1000]
    assert [250, "1"] in data["xTicks"]


def test_an_estimate_keeps_its_error_in_the_text_the_bars_and_the_still():
    figure = curves(LINES.map(lambda y: Estimate(y / 10, 0.05)), formats={"Height": ".0%"})
    data = stored(figure)
    (column,) = data["columns"]
    assert column["text"][1] == ["0% ± 5%", "20% ± 5%", "80% ± 5%"]
    ticks = {label: place for place, label in data["yTicks"]}
    assert column["bars"][1][0] == pytest.approx((ticks["20%"] - ticks["0%"]) / 2, abs=1)
    bars = figure.still().axes[0].collections[1].get_segments()
    assert bars[2] == pytest.approx(np.array([[4, 0.7], [4, 0.9]]))


def test_the_last_bit_does_not_change_what_is_stored():
    halves = LINES / 8 + 0.0005
    pages = {curves(halves * (1 + nudge))._repr_html_() for nudge in (-4e-16, 0, 4e-16)}
    assert len(pages) == 1


@given(st.permutations(range(6)))
def test_row_order_changes_nothing(order):
    assert stored(curves(LINES.iloc[order])) == stored(curves())
    moved = np.argsort(order)
    splits = {name: [[moved[side] for side in pair]] for name, (pair,) in SPLITS.items()}
    assert stored(viewer(PANEL.iloc[order], splits)) == stored(viewer())


def test_without_its_script_a_figure_is_a_table_of_its_numbers():
    def numbers(figure):
        return [cell.text for cell in soup(figure).select("td")]

    assert numbers(curves(formats={"Height": "d"})) == ["0", "0", "1", "2", "4", "8"]
    assert numbers(viewer()) == ["2 of 4", "0 of 2"]


def test_the_still_crosses_out_the_leaks_of_the_ringed_row():
    random, grouped = viewer().still().axes
    crosses, ring = (line.get_xydata().tolist() for line in random.lines)
    assert (crosses, ring) == ([[1, 1], [3, 1]], [[2, 1]])
    assert len(grouped.lines[0].get_xydata()) == 0


def test_only_the_matching_split_is_blue():
    (question,) = stored(viewer(splits=SPLITS | {"Other": SPLITS["Grouped"]}))["questions"]
    assert question["colors"] == [plots.RANDOM.color, plots.MATCHING.color, plots.MUTED]


def test_labels_stay_text():
    label = '"></script><i>R&D</i><!--'
    table = LINES.rename(columns={"Height": label}).rename_axis([label, "Step"])
    for figure in (
        curves(table, lines={label: plots.TRUTH}, ylabel=label),
        viewer(splits={label: SPLITS["Random"]}, matching={"New": label}),
    ):
        page = soup(figure)
        assert page.i is None
        assert label in page.table.text
        assert json.dumps(label) in json.dumps(stored(figure))


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (curves, {"table": LINES.reset_index()}, "two named levels"),
        (curves, {"table": LINES[1:]}, "2 × 3 combinations"),
        (curves, {"table": LINES.iloc[[0, 0, 2, 3, 4, 5]]}, "5 are distinct"),
        (curves, {"table": LINES.replace(8, np.nan)}, "Height has 1 missing"),
        (curves, {"table": LINES.rename(index={4: "four"})}, "Step must be .* numbers"),
        (curves, {"lines": {"height": plots.TRUTH}}, r"got \['height'\]"),
        (curves, {"lines": {}}, "at least one"),
        (curves, {"start": (1, 3)}, r"got \(1, 3\)"),
        (viewer, {"panel": PANEL.assign(Day=1)}, "4 repeated"),
        (viewer, {"panel": PANEL.replace(3, np.nan)}, "2 missing"),
        (viewer, {"splits": {"Grouped": iter([])}}, "only once"),
        (viewer, {"splits": {"Grouped": [([0], [])]}}, "needs a test row"),
        (viewer, {"matching": {"New": "grouped"}}, "got 'grouped'"),
        (viewer, {"leaks": {"New": [True] * 6}}, "each pair of the 6 rows"),
    ],
)
def test_bad_input_is_explained(make, options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)
