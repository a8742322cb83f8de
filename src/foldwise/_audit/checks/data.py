"""Checks of the table: what reading it noticed, and features that identify a group."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from foldwise._advice import Caution
from foldwise._audit import words
from foldwise._audit.checks.evidence import Evidence
from foldwise._input.arguments import Column, Positions
from foldwise._input.columns import is_blank, is_text
from foldwise._input.table import Table

# Features identify the groups if they take this many distinct values for each group.
_IDENTIFYING = 0.9
# A feature that varies within fewer than this share of the groups is a trait of the group.
_SLIPS = 0.1


def found_while_reading(evidence: Evidence) -> Iterator[Caution]:
    """Pass on what reading the table noticed, such as empty rows or a likely slip."""
    yield from evidence.table.cautions


def identifies_new(evidence: Evidence) -> Iterator[Caution]:
    if not (evidence.spec.question.holds_out_groups and evidence.design.refits):
        return
    if finding := _what_identifies_the_group(evidence.table):
        yield Caution(
            "identifies_new",
            f"{finding} A flexible model can then learn a group’s own level, which flatters "
            "random folds and is no help on a new group.",
        )


def identifies_known(evidence: Evidence) -> Iterator[Caution]:
    if evidence.spec.question.holds_out_groups or not evidence.design.refits:
        return
    if finding := _what_identifies_the_group(evidence.table):
        yield Caution(
            "identifies_known",
            f"{finding} A flexible model can then learn a group’s own level, which helps only "
            "for as long as it meets the same groups.",
        )


def _what_identifies_the_group(table: Table) -> str | None:
    """A sentence that names the features from which a row's group can be told, if any."""
    if table.groups is None:
        return None
    traits = _traits_of_groups(table)
    enough = _IDENTIFYING * table.groups.nunique()
    if len(traits.drop_duplicates()) < enough:
        return None
    alone = traits.columns[traits.nunique() >= enough]
    names = alone if len(alone) else traits.columns
    group = f"the group (“{table.groups.name}”)"
    if len(names) == 1:
        return f"The feature {words.listed(names)} identifies {group}."
    how = "each" if len(alone) else "together"
    return f"The features {words.listed(names)} {how} identify {group}."


def _traits_of_groups(table: Table) -> pd.DataFrame:
    """A line for each group, with the features that are fixed within groups."""
    if table.groups is None or table.groups.is_unique:
        return pd.DataFrame()
    groups = table.groups.to_numpy()
    traits = {name: _as_trait(feature, groups) for name, feature in table.X.items()}
    return pd.DataFrame({name: trait for name, trait in traits.items() if trait is not None})


def _as_trait(feature: Column, groups: Positions) -> "Column | None":
    """Each group's value, if it differs between groups and, but for slips, not within."""
    known = ~is_blank(feature)
    codes, _ = pd.factorize(feature.astype(str) if is_text(feature) else feature)
    values = codes[known]
    owners = groups[known]
    present, first_rows, sizes = np.unique(owners, return_index=True, return_counts=True)
    first_value = np.full(groups.max() + 1, -1)
    first_value[present] = values[first_rows]
    mixed_groups = len(np.unique(owners[values != first_value[owners]]))
    if mixed_groups < _SLIPS * (sizes > 1).sum() and np.ptp(values[first_rows]):
        return pd.Series(values[first_rows], present)
    return None
