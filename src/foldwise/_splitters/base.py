"""What the splitters share: scikit-learn's protocol."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from foldwise._input.arguments import Flags
from foldwise._input.rows import pair_up
from foldwise._input.splits import Split
from foldwise._input.structure import read_structure

Masks: TypeAlias = Iterator[tuple[Flags, Flags]]
State: TypeAlias = int | np.random.RandomState | None


class StructuredSplitter(BaseCrossValidator):  # type: ignore[misc]
    """A splitter that reads a column of `groups` for each of its `_roles`."""

    # Asks scikit-learn's metadata routing for `groups`, as its own group splitters do.
    __metadata_request__split: ClassVar = {"groups": True}
    _roles: ClassVar[tuple[str, ...]] = ("time",)
    n_splits: int

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Generate each split's training and test rows.

        Parameters
        ----------
        X : array-like
            The features. Only their number of rows, and any row labels, are used.
        y : array-like, optional
            Ignored.
        groups : array-like
            Each row's time, its two coordinates, or its unit and time, as the splitter needs.

        Yields
        ------
        train : numpy.ndarray
            The positions of the training rows.
        test : numpy.ndarray
            The positions of the test rows.

        Raises
        ------
        ValueError
            If `groups` is absent, incomplete or ambiguous, or a split would have an empty side.

        Examples
        --------
        >>> import foldwise as fw
        >>> times = [1, 2, 3]
        >>> for train, test in fw.WalkForward(2).split(times, groups=times):
        ...     print(train, test)
        [0] [1]
        [0 1] [2]
        """
        structure = structure_for(self, groups)
        pair_up({"X": X, "groups": groups})
        for number, (train, test) in enumerate(self._masks(structure)):
            if not train.any():
                raise ValueError(
                    f"Split {number} of {self!r} has no training rows. Ask for fewer splits, "
                    "or a smaller horizon, gap or buffer."
                )
            yield np.flatnonzero(train), np.flatnonzero(test)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the splits.

        Parameters
        ----------
        X : array-like, optional
            Ignored.
        y : array-like, optional
            Ignored.
        groups : array-like, optional
            Ignored.

        Returns
        -------
        int
            The number of splits.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.WalkForward(3).get_n_splits()
        3
        """
        return self.n_splits * int(getattr(self, "n_repeats", 1))

    @abstractmethod
    def _masks(self, structure: pd.DataFrame) -> Masks:
        """Yield each split's training and test masks. No test mask may be empty."""


def structure_for(splitter: StructuredSplitter, groups: Any) -> pd.DataFrame:
    """The columns of `groups` that this splitter needs, checked and named by their roles."""
    roles = splitter._roles  # noqa: SLF001, since a public attribute would join the API.
    return read_structure(groups, roles, type(splitter).__name__)
