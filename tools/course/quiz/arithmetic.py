"""The formulas of a numeric question, and the numbers that they put into its text."""

import ast
import math
import operator
import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import simpleeval

from tools.course.quiz import QuizError

FUNCTIONS = {
    function.__name__: function
    for function in (abs, math.ceil, math.exp, math.floor, math.log, max, min, round, math.sqrt)
}
# simpleeval's own power refuses a base above four million, even for a square root.
OPERATORS = simpleeval.DEFAULT_OPERATORS | {ast.Pow: operator.pow}
LARGEST = 1e12  # Twelve figures are kept.
GAP = re.compile(r"<<(.+?)>>", re.DOTALL)


def evaluate(formula: str, values: Mapping[str, float]) -> float:
    """A formula's value. Raises `QuizError`, with the formula and the cause, if it has none."""
    expression = _parsed(formula)
    calculator = simpleeval.SimpleEval(
        operators=OPERATORS, functions=FUNCTIONS, names=values, allowed_attrs={}
    )
    try:
        result = float(calculator.eval(formula, previously_parsed=expression))
        if not abs(result) < LARGEST:
            raise OverflowError("the result is too large to write out")
    except simpleeval.NameNotDefined as error:
        known = ", ".join([*values, *FUNCTIONS])
        raise QuizError(f"{formula!r} uses {error.name}, which is none of {known}.") from None
    except simpleeval.FunctionNotDefined as error:
        known = ", ".join(FUNCTIONS)
        message = f"{formula!r} calls {error.func_name}, which is none of {known}."
        raise QuizError(message) from None
    except simpleeval.InvalidExpression:
        raise QuizError(f"{formula!r} is more than arithmetic.") from None
    except (ArithmeticError, TypeError, ValueError) as error:
        where = ", ".join(f"{name} = {value:g}" for name, value in values.items())
        raise QuizError(f"{formula!r} fails when {where} ({error}).") from None
    return result


@cache
def _parsed(formula: str) -> ast.expr:
    if "^" in formula:
        raise QuizError(f"{formula!r} has a ^. Write a power with **.")
    try:
        # Left to parse it, simpleeval would take `n = 100` for 100, and not for a mistake.
        return ast.parse(" ".join(formula.split()), mode="eval").body
    except SyntaxError:
        raise QuizError(f"{formula!r} cannot be read as a formula.") from None


def rounded(value: float, decimals: int) -> Decimal:
    """Round as by hand: a half goes away from zero, whatever its last binary digit."""
    return Decimal(f"{value:.12g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) + 0


def typeset(number: Decimal) -> str:
    return f"{number:f}".replace("-", "−")


def shown(value: float) -> str:
    """A number in full if it has at most nine figures, and otherwise to four or five."""
    number = Decimal(f"{value:.12g}").normalize() + 0
    if len(number.as_tuple().digits) > 9:
        number = rounded(value, max(3 - number.adjusted(), 1))
    return typeset(number)


def fill(text: str, values: Mapping[str, float], answer: Decimal | None = None) -> str:
    """Replace each <<formula>> by its value, and <<answer>> by the rounded answer."""

    def value(gap: re.Match[str]) -> str:
        if answer is not None and gap[1].strip() == "answer":
            return typeset(answer)
        return shown(evaluate(gap[1], values))

    filled = GAP.sub(value, text)
    if "<<" in filled:
        raise QuizError("a << has no >> after it.")
    return filled
