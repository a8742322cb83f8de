"""The finding of an audit or of a ranking, worded for a report."""

import math
from collections.abc import Sequence
from typing import Any

from foldwise._audit import words
from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.render.reasons import explain_ends, explain_gain
from foldwise._audit.spec import Question
from foldwise._audit.standings import Standings

# Any less would be written as 0%.
_LEAST_OPTIMISM_SHOWN = 0.005


def audit_sentence(estimates: Estimates, description: Description) -> str:
    """The estimate, the gain, what the interval allows for, and what random folds give."""
    sentences = [
        _estimate(estimates, description),
        *explain_ends(estimates, description),
        _gain(estimates, description),
        *explain_gain(estimates, description),
        *description.caveats,
        description.design.limits,
    ]
    if description.refits and description.question is not Question.SAME_POPULATION:
        sentences.append(_random_folds(estimates, description))
    return " ".join(sentences)


def ranking_sentence(
    *,
    names: Sequence[Any],
    failed: Sequence[Any],
    winner: Estimates,
    standings: Standings,
    description: Description,
) -> str:
    """The `names` are in order, the winner's first."""
    design = description.design
    style = description.style_beside(winner.matching)
    fair = standings.winner.matching
    sentences = [
        f"For {design.rows}, “{names[0]}” has the best {description.measure} in predicting "
        f"{_target(description)}: {style.figure(winner.matching.estimate)}, by "
        f"{design.procedure}.",
        f"Allowing for its having been chosen from {len(names)}, expect "
        f"{style.figure(fair.estimate)} ({words.level(fair)} "
        f"{description.style_beside(fair).ends(fair)}).",
        *explain_ends(standings.winner, description),
        *_lead(names, standings),
    ]
    if failed:
        sentences.append(f"It could not be compared with {words.listed(failed)}, which failed.")
    elif len(names) == 1:
        sentences.append("It had no rival.")
    if standings.winner.gain.low <= 0:
        verdict = "is worse" if winner.gain.high < 0 else "may be no better"
        sentences.append(f"It {verdict} than the baseline, {description.baseline}.")
        sentences.extend(explain_gain(winner, description))
    return " ".join([*sentences, *description.caveats, design.limits])


def _lead(names: Sequence[Any], standings: Standings) -> list[str]:
    """Which rivals may be as good as the winner."""
    rivals = range(1, len(names))
    in_doubt = [place for place in rivals if standings.gaps[place].low <= 0]
    if not in_doubt:
        return ["It is clearly ahead."] if rivals else []
    sentences = []
    if close := [names[place] for place in in_doubt if place in standings.contenders]:
        sentences.append(f"The data cannot tell it apart from {words.listed(close)}.")
    if distant := [names[place] for place in in_doubt if place not in standings.contenders]:
        sentences.append(
            f"Its lead over {words.listed(distant)} is too imprecise to be certain."
        )
    return sentences


def _estimate(estimates: Estimates, description: Description) -> str:
    interval = estimates.matching
    style = description.style_beside(interval)
    target = _target(description)
    if description.weights is not None:
        target += ","  # It closes the clause on weights.
    return (
        f"For {description.design.rows}, the model’s {description.measure} in predicting "
        f"{target} is estimated at {style.figure(interval.estimate)} ({words.level(interval)} "
        f"{style.ends(interval)}), by {description.design.procedure}."
    )


def _gain(estimates: Estimates, description: Description) -> str:
    gain = estimates.gain
    style = description.style_beside(estimates.matching)
    if math.isnan(estimates.baseline):
        return (
            f"The baseline, {description.baseline}, has no {description.measure} on these "
            "rows, so there is no gain to report."
        )
    verdict = ""
    if gain.high < 0:
        verdict = " The model is worse than the baseline."
    elif gain.low <= 0:
        verdict = " The model may be no better than the baseline."
    return (
        f"The baseline, {description.baseline}, scores {style.figure(estimates.baseline)}, so "
        f"the model’s gain is {style.gain(gain)} ({words.level(gain)} {style.gain_ends(gain)})."
        f"{verdict}"
    )


def _random_folds(estimates: Estimates, description: Description) -> str:
    style = description.style_beside(estimates.matching)
    clauses = [f"Random folds give {style.figure(estimates.naive)}"]
    optimism = estimates.optimism
    if abs(optimism) >= _LEAST_OPTIMISM_SHOWN:
        flatters = optimism > 0
        side = "lower" if flatters == estimates.lower_is_better else "higher"
        clauses.append(f"which is {abs(optimism):.0%} {side}")
    if description.question.looks_ahead:
        clauses.append("on the same tested rows")
    return f"{', '.join(clauses)}."


def _target(description: Description) -> str:
    """As in: “ill” (positive class “yes”, threshold 0.5), weighted by “cost”."""
    text = f"“{description.target}”"
    if description.positive is not None:
        detected = f"positive class “{description.positive}”"
        if description.threshold is not None:
            detected += f", threshold {description.threshold:g}"
        text += f" ({detected})"
    if description.weights is not None:
        text += f", weighted by “{description.weights}”"
    return text
