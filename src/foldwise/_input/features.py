"""Looking over the features."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from foldwise._advice import Caution, caution
from foldwise._input.arguments import Column
from foldwise._input.columns import column_title, first_rows, is_blank, is_text
from foldwise._input.labels import refuse_respelled

# A number as a spreadsheet may format it: 1 234,5 or 1'234.5 or 12% or (€3.50); or 70.5 kg.
_FORMATTED = r"\(?[-+−]?[$€£]?\s?[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%$€£]?\)?"
_WITH_UNIT = r"[-+−]?\d+[.,]\d+\s?[^\W\d]+"
# A value in this many rows is taken for a real category.
_COMMON = 5


def check_feature(feature: Column) -> None:
    """Refuse text of which an encoder would make false categories, and say nothing."""
    if not is_text(feature):
        return
    text = feature.map(lambda value: value.strip() if isinstance(value, str) else None)
    text = text.astype("string")
    # Digits alone may be a code, such as a postcode, that was read as text on purpose.
    odd = ~text.str.fullmatch(r"\d+").fillna(True).to_numpy(dtype=bool)
    if odd.any() and text.str.fullmatch(f"{_FORMATTED}|{_WITH_UNIT}").sum() > text.count() / 2:
        unread = odd & pd.to_numeric(text, errors="coerce").isna().to_numpy()
        bad = unread if unread.any() else odd
        raise ValueError(
            f"{column_title(feature)} holds numbers, but as text. See {bad.sum()} value(s) "
            f"such as {feature[bad].iloc[0]!r}, "
            f"{first_rows(bad, feature.index)}. Read the file with "
            f"the right decimal=, thousands= or na_values=, or correct them. If they are "
            "meant as categories, use .astype('category')."
        )
    labels = feature[text.notna().to_numpy()]
    if _holds_categories(labels):
        harm = "An encoder would take them for different categories."
        refuse_respelled(column_title(feature), labels, harm, "use .astype('category')")


def likely_slips(columns: pd.DataFrame) -> Iterator[Caution]:
    """Warn of an empty column, thousands read as decimals, and a category with a stray mark."""
    for name, feature in columns.items():
        if is_blank(feature).all():
            yield caution("empty_feature", name=name)
        elif feature.dtype == float:
            values = feature.to_numpy()
            large, small = values[values >= 100], values[values < 100]
            hundreds = len(large) and large.max() < 1000 and (large % 1 == 0).all()
            three_places = (small.round(3) == small).all() and (small.round(2) != small).any()
            if hundreds and three_places and small.min() >= 1:
                yield caution("thousands", name=name, small=small.max(), large=large.min())
        elif is_text(feature) and _holds_categories(labels := feature.dropna().astype(str)):
            counts = labels.value_counts().sort_index()
            frequent = counts.index[counts >= _COMMON]
            common = [label for label in frequent if len(label) > 2][:100]
            rare = counts.index[counts == 1]
            slips = ((one, label) for one in rare for label in common if _adds_to(one, label))
            if slip := next(slips, None):
                yield caution("stray_mark", name=name, slip=slip[0], label=slip[1])


def explain_failure(X: pd.DataFrame, error: Exception) -> str | None:
    """Name the features behind one of scikit-learn's complaints, which names none."""
    dates = [name for name, x in X.items() if x.dtype.kind in "mM" or hasattr(x.dtype, "freq")]
    if dates and isinstance(error, TypeError):
        return f"The features {dates} hold dates. Turn them into numbers, such as day counts."
    text = X.select_dtypes(exclude=["number", "bool"]).columns.tolist()
    if text and any(sign in str(error) for sign in ("string to float", "unknown categ")):
        return (
            f"The features {text} hold text. Encode them in a pipeline, with "
            "OneHotEncoder(handle_unknown='ignore') in a ColumnTransformer."
        )
    if any(sign in str(error) for sign in ("contains NaN", "contains infinity")):
        bad = X.isna() | X.isin([np.inf, -np.inf])
        rows = bad.any(axis=1).to_numpy()
        if rows.any():
            return (
                f"The features {X.columns[bad.any()].tolist()} are missing or infinite in "
                f"{rows.sum()} row(s), such as {bad.index[rows][:5].tolist()}. Correct those "
                "rows, or put a SimpleImputer in the pipeline."
            )
    return None


def _holds_categories(labels: Column) -> bool:
    """As opposed to free text."""
    return labels.nunique() <= len(labels) / 2


def _adds_to(longer: str, label: str) -> bool:
    """Whether it is `label` with punctuation or markup around it, and not a longer word."""
    _, found, after = longer.partition(label)
    return bool(found) and not after[:1].isalnum() and not after.startswith((" ", "-"))
