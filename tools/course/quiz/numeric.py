"""Work out every variant of a numeric question from its table."""

import itertools
from decimal import Decimal

from tools.course.quiz import QuizError, markup
from tools.course.quiz.arithmetic import evaluate, fill, rounded
from tools.course.quiz.questions import Numeric, Slip, Variant
from tools.course.quiz.tables import NumericTable


def work_out(table: NumericTable) -> Numeric:
    """Raises `QuizError` if a formula fails, or if no variant is fit to be asked."""
    tolerance = _tolerance(table)
    allowed = [_variant(table, given, tolerance) for given in _allowed_combinations(table)]
    if not allowed:
        raise QuizError("no combination of given meets require.")
    variants = tuple(variant for variant in allowed if _is_unambiguous(variant, tolerance))
    if not variants:
        slips = ", ".join(str(slip.answer) for slip in allowed[0].slips)
        raise QuizError(
            "in every variant, a slip is too near the answer or another slip. "
            f"The first has the answer {allowed[0].answer}, and the slips {slips}."
        )
    first = variants[0]
    for text in (first.text, first.working, *(slip.feedback for slip in first.slips)):
        markup.check(text)
    return Numeric(
        name=table.name,
        decimals=table.decimals,
        tolerance=tolerance,
        percent=table.percent,
        variants=variants,
    )


def _tolerance(table: NumericTable) -> Decimal:
    """By default, one in the last decimal place, and nothing for a whole number."""
    if table.tolerance is not None:
        return Decimal(str(table.tolerance))
    return Decimal(10) ** -table.decimals if table.decimals else Decimal(0)


def _allowed_combinations(table: NumericTable) -> list[dict[str, float]]:
    distinct = dict.fromkeys(itertools.product(*table.given.values()))
    combinations = [dict(zip(table.given, numbers, strict=True)) for numbers in distinct]
    if table.require is None:
        return combinations
    return [given for given in combinations if evaluate(table.require, given)]


def _variant(table: NumericTable, given: dict[str, float], tolerance: Decimal) -> Variant:
    values = dict(given)
    for name, formula in table.let.items():
        values[name] = evaluate(formula, values)
    exact = evaluate(table.answer, values)
    answer = rounded(exact, table.decimals)
    if abs(rounded(exact, 9) - answer) > tolerance:
        raise QuizError(
            f"the exact answer {exact:g} would be marked wrong, since it is not within "
            f"{tolerance} of {answer}. Give a larger tolerance, or more decimals."
        )
    # The question's own text is filled first, and so cannot give the answer away.
    text = fill(table.text, values)
    values["answer"] = exact
    slips = tuple(
        Slip(
            answer=rounded(evaluate(slip.answer, values), table.decimals),
            feedback=fill(slip.feedback, values, answer),
        )
        for slip in table.slip
    )
    working = fill(table.working, values, answer)
    return Variant(given=given, text=text, answer=answer, working=working, slips=slips)


def _is_unambiguous(variant: Variant, tolerance: Decimal) -> bool:
    """Whether no response can be taken for two of the answer and the slips."""
    answers = sorted([variant.answer, *(slip.answer for slip in variant.slips)])
    return all(high - low > 2 * tolerance for low, high in itertools.pairwise(answers))
