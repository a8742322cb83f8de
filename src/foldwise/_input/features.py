"""Features that a model cannot use as they stand: refusing them, or explaining its failure."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column, Flags
from foldwise._input.columns import column_title, first_rows, is_text
from foldwise._input.labels import refuse_respelled
from foldwise._input.thousands import refuse_misread_thousands

# What a number may be dressed in, besides spaces and a currency's sign: (1'234.5) or −12%.
_NUMBER_MARKS = ".,'’()%−"
# A whole number with letters after it may be a code, such as 3a. One with decimals is not.
_DECIMAL_WITH_UNIT = r"[-+−]?\d+[.,]\d+\s?[^\W\d]+"


def check_feature(feature: Column) -> None:
    """Refuse misread numbers, and text of which an encoder would make false categories."""
    refuse_misread_thousands(feature)
    if not is_text(feature):
        return
    text = feature.map(lambda value: value.strip() if isinstance(value, str) else None)
    text = text.astype("string")
    _refuse_numbers_as_text(feature, text)
    labels = feature[text.notna().to_numpy()]
    if holds_categories(labels):
        refuse_respelled(
            column_title(feature),
            labels,
            harm="An encoder would take them for different categories.",
            remedy="use .astype('category')",
        )


def holds_categories(labels: Column) -> bool:
    """Whether the values repeat, as opposed to being free text."""
    return labels.nunique() <= len(labels) / 2


def explain_failure(X: pd.DataFrame, error: Exception) -> str | None:
    """Name the features behind one of scikit-learn's complaints, which names none.

    It raises a plain `ValueError` for all of these, so only its words tell them apart.
    """
    complaint = str(error)
    dates = [name for name, feature in X.items() if _holds_dates(feature)]
    if dates and isinstance(error, TypeError):
        return f"The features {dates} hold dates. Turn them into numbers, such as day counts."
    text = X.select_dtypes(exclude=["number", "bool"]).columns.tolist()
    if text and ("string to float" in complaint or "unknown categ" in complaint):
        return (
            f"The features {text} hold text. Encode them in a pipeline, with "
            "OneHotEncoder(handle_unknown='ignore') in a ColumnTransformer."
        )
    if "contains NaN" in complaint or "contains infinity" in complaint:
        bad = X.isna() | X.isin([np.inf, -np.inf])
        rows = bad.any(axis=1).to_numpy()
        if rows.any():
            return (
                f"The features {X.columns[bad.any()].tolist()} are missing or infinite in "
                f"{rows.sum()} row(s), such as {bad.index[rows][:5].tolist()}. Correct those "
                "rows, or put a SimpleImputer in the pipeline."
            )
    return None


def _refuse_numbers_as_text(feature: Column, text: Column) -> None:
    # Digits alone may be a code, such as a postcode, that was read as text on purpose.
    not_a_code = ~text.str.fullmatch(r"\d+").fillna(True).to_numpy(dtype=bool)
    if not not_a_code.any():
        return
    counts = text.value_counts()
    if counts[_look_like_numbers(counts.index)].sum() <= counts.sum() / 2:
        return
    unreadable = not_a_code & pd.to_numeric(text, errors="coerce").isna().to_numpy()
    bad = unreadable if unreadable.any() else not_a_code
    raise ValueError(
        f"{column_title(feature)} holds numbers, but as text. See {bad.sum()} value(s) such as "
        f"{feature[bad].iloc[0]!r}, {first_rows(bad, feature.index)}. Read the file with the "
        "right decimal=, thousands= or na_values=, or correct them. If they are meant as "
        "categories, use .astype('category')."
    )


def _look_like_numbers(spellings: Any) -> Flags:
    """Whether pandas reads a number once its marks are gone. Its value is never used."""
    characters = set("".join(spellings))
    marks = {ord(character): None for character in characters if _is_number_mark(character)}
    bare = pd.to_numeric(spellings.str.translate(marks), errors="coerce")
    has_unit = spellings.str.fullmatch(_DECIMAL_WITH_UNIT)
    return np.asarray(
        np.isfinite(bare.to_numpy(dtype=float, na_value=np.nan)) | has_unit, dtype=bool
    )


def _is_number_mark(character: str) -> bool:
    is_currency = unicodedata.category(character) == "Sc"
    return is_currency or character.isspace() or character in _NUMBER_MARKS


def _holds_dates(feature: Column) -> bool:
    return feature.dtype.kind in "mM" or isinstance(feature.dtype, pd.PeriodDtype)
