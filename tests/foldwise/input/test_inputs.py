"""Data as people really hold it gives the clean result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold

import foldwise as fw

X = np.array([[1], [4], [2], [8], [5], [7]])
Y = [3, 1, 4, 1, 5, 9]
GROUPS = list("aabbcc")
BLANKS = [None, np.nan, pd.NA, pd.NaT, "", "  ", "NA", "n/a", "#N/A", "NULL", "None", "?", "-"]


def evaluate(X=X, y=Y, **options):
    return fw.evaluate(LinearRegression(), X, y, **{"cv": 3, "rng": 0} | options)


@pytest.mark.parametrize(
    "y",
    [
        np.array(Y, dtype=np.uint8),
        np.array(Y, dtype=np.float32),
        tuple(Y),
        pd.Series(Y, dtype="Int64"),
        pd.Series(Y, dtype="category"),
        pd.DataFrame({"y": Y}),
        [f" {value}.0 " for value in Y],
    ],
    ids=lambda y: type(y).__name__,
)
def test_any_form_of_target(y):
    assert evaluate(y=y).risk == evaluate().risk


@pytest.mark.parametrize(
    "features", [X.tolist(), pd.DataFrame(X), pd.DataFrame(X, dtype="Int64"), X.astype(object)]
)
def test_any_form_of_features(features):
    assert evaluate(features).risk == pytest.approx(evaluate().risk)


@pytest.mark.parametrize(
    "groups",
    [
        [1, 1.0, 2, 2, 30, 30],
        [1, 1, 2, 2, "c", "c"],
        pd.Series(GROUPS),
        [(1, label) for label in GROUPS],
        pd.MultiIndex.from_arrays([[1] * 6, GROUPS]),
        pd.DataFrame({"g": GROUPS}),
        pd.Categorical(GROUPS, categories=list("zcba")),
        pd.to_datetime(["2020", "2020", "2021", "2021", "2022", "2022"]),
    ],
    ids=lambda groups: type(groups).__name__,
)
@pytest.mark.parametrize("cv", [3, GroupKFold(3)], ids=str)
def test_any_form_of_groups(groups, cv):
    assert evaluate(groups=groups, cv=cv).losses.equals(evaluate(groups=GROUPS, cv=cv).losses)


@pytest.mark.parametrize(("part", "message"), [(None, "1 missing"), ("C", "would leak")])
def test_each_part_of_a_tuple_label_is_checked(part, message):
    with pytest.raises(ValueError, match=f"part 1 of each label.*{message}"):
        evaluate(groups=[(0, label) for label in [*"aabbc", part]])


@pytest.mark.parametrize("blank", BLANKS, ids=repr)
def test_a_missing_target_however_spelled(blank):
    y = pd.Series([3, blank, 4, 1, blank, 9], index=list("uvwxyz"), name="price", dtype=object)
    expected = r"y \(column 'price'\) has 2 missing value\(s\), first at rows \['v', 'y'\]"
    with pytest.raises(ValueError, match=expected):
        evaluate(y=y)
    with pytest.raises(ValueError, match=r"y has 1 missing value\(s\), first at rows \[5\]"):
        fw.evaluate(DummyClassifier(), X, [*"ababa", blank], loss="zero_one")


@pytest.mark.parametrize("blank", BLANKS, ids=repr)
@pytest.mark.parametrize("cv", [2, GroupKFold(2)], ids=str)
def test_a_missing_group_however_spelled(blank, cv):
    with pytest.raises(
        ValueError, match=r"groups has 1 missing value\(s\), first at rows \[2\]"
    ):
        evaluate(groups=["a", "a", blank, "b", "c", "c"], cv=cv)


def test_spellings_of_missing_are_counted_together():
    with pytest.raises(ValueError, match=r"3 missing.*\['NA', ''\] counted as missing"):
        evaluate(groups=["NA", None, "", "b", "c", "c"])


def test_a_masked_target_is_missing():
    with pytest.raises(ValueError, match=r"1 missing.*\[5\]"):
        evaluate(y=np.ma.masked_equal(Y, 9))


def test_a_gap_in_two_columns_of_groups_names_its_column():
    groups = pd.DataFrame({"unit": GROUPS, "year": [1, 2, 1, None, 1, 2]})
    with pytest.raises(ValueError, match=r"column 'year'\) has 1 missing"):
        evaluate(groups=groups, cv=GroupKFold(2))


@pytest.mark.parametrize("twins", [("Ayr", "ayr"), ("Ayr", " Ayr\xa0"), (7, "7")], ids=repr)
def test_labels_that_differ_only_in_spelling(twins):
    labels = [*twins, "b", "b", "c", "c"]
    with pytest.raises(ValueError, match="would leak") as error:
        evaluate(groups=labels)
    assert repr(list(twins)) in str(error.value)
    with pytest.raises(ValueError, match="different classes"):
        fw.evaluate(DummyClassifier(), X, labels, loss="zero_one")


@pytest.mark.parametrize(("value", "quoted"), [("1,5", "'1,5'"), (np.inf, "inf")])
def test_a_target_that_is_no_number_is_quoted(value, quoted):
    with pytest.raises(ValueError, match=rf"such as {quoted}, first at rows \[5\]"):
        evaluate(y=[*Y[:5], value])


def test_class_labels_under_the_default_loss_point_to_the_right_one():
    with pytest.raises(ValueError, match="loss='zero_one'"):
        fw.evaluate(DummyClassifier(), X, GROUPS)


def test_the_same_labels_in_another_order_are_ambiguous():
    with pytest.raises(ValueError, match=r"different order.*y\.loc\[X\.index\]"):
        evaluate(pd.DataFrame(X), pd.Series(Y).sort_values())


@pytest.mark.parametrize("dropped", [(1, 3), (0, 5)], ids=["inside", "as if reset"])
def test_rows_dropped_separately_are_refused(dropped):
    with pytest.raises(ValueError, match=r"share only some row labels.*X\.align\(y"):
        evaluate(pd.DataFrame(X).drop(dropped[0]), pd.Series(Y).drop(dropped[1]))


def test_scores_that_each_lack_an_item_are_refused():
    scores = pd.Series(Y)
    with pytest.raises(ValueError, match="share only some row labels: just one has 5"):
        fw.compare.paired(scores.drop(0), scores.drop(5))


def test_unrelated_labels_pair_by_position():
    assert evaluate(pd.DataFrame(X, index=list("uvwxyz")), pd.Series(Y)).risk == evaluate().risk


def test_missing_features_are_the_estimators_business():
    holed = np.where(X == 8, np.nan, X)
    assert fw.evaluate(DummyRegressor(), holed, Y, cv=6).risk == pytest.approx(10.76)
    with pytest.raises(ValueError, match="Input X contains NaN"):
        evaluate(holed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": Y[:5]}, "X has 6, y has 5"),
        ({"groups": GROUPS[:4]}, "groups has 4"),
        ({"groups": "customer"}, r"got 'customer'.*frame\[column\]"),
        ({"y": None}, "y must hold one entry per row"),
        ({"y": np.ones((6, 2))}, r"single column; got shape \(6, 2\)"),
        ({"y": pd.date_range("2020", periods=6)}, "real numbers"),
        ({"X": [], "y": []}, "no rows"),
    ],
)
def test_a_wrong_shape_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        evaluate(**options)
