"""What a model gave for its held-out rows, read as classes or as scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldwise._input.arguments import Array, Floats
from foldwise._scoring.measure import Output


@dataclass(frozen=True, kw_only=True, eq=False)
class Outputs:
    """A model's outputs, with an entry for each held-out row. `Record` explains the fields."""

    kind: Output
    predictions: Array
    answers: Array | None
    scores: Floats | None

    def predicted(self, classes: tuple[Any, ...]) -> Array:
        """What the model's ``predict`` gives. `classes` are the target's, in order."""
        if self.answers is not None:
            return self.answers
        if self.kind is not Output.PROBABILITIES:
            return self.predictions
        # As in scikit-learn, a tie goes to the class that sorts first.
        return np.array(classes)[np.where(self.predictions > 0.5, 1, 0)]

    def scores_for(self, label: Any, classes: tuple[Any, ...]) -> Floats:
        """A number for each row that is higher where the class `label` is likelier."""
        if self.kind is Output.LABELS:
            raise ValueError(
                "This metric needs scores, but a model gave only classes. Check that any "
                "baseline has predict_proba or decision_function."
            )
        place = classes.index(label)
        if self.kind is Output.CLASS_PROBABILITIES:
            return self.of_every_class()[:, place]
        if self.kind is Output.MARGINS:
            margins = self._kept_scores()
            return margins if place == 1 else -margins
        of_second = self.predictions
        if self.kind is Output.NUMBERS:
            first, second = classes
            of_second = (of_second - first) / (second - first)
        return of_second.copy() if place == 1 else 1 - of_second

    def probabilities(self, classes: tuple[Any, ...]) -> Floats:
        """A column for each class, however many there are, of a run that kept probabilities."""
        return np.column_stack([self.scores_for(label, classes) for label in classes])

    def of_every_class(self) -> Floats:
        """The probabilities of more than two classes, with a column for each."""
        return self._kept_scores()

    def _kept_scores(self) -> Floats:
        if self.scores is None or np.isnan(self.scores).any():
            raise ValueError(
                "This metric needs a score for every row, but a model gave none for some, as "
                "when its training rows hold only one class. Check the model and any baseline."
            )
        return self.scores.copy()
