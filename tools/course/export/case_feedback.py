"""What a student is told about their own case, in Markdown."""

from tools.course.cases import Choice, Number
from tools.course.cases.bank import PRACTICE, Bank
from tools.course.cases.notebook.cell import tidy
from tools.course.markdown import escape
from tools.course.marking.own_case import Verdict

MAX_QUOTED = 60  # characters


def case_feedback(verdict: Verdict, bank: Bank) -> str:
    paragraphs = [] if verdict.compared else [_why_not_compared(verdict)]
    if verdict.case is None:
        return "\n\n".join(paragraphs)
    world, key = bank.case(verdict.case)
    whose = f"The case of {escape(verdict.case)}" if bank.personal else "The practice case"
    brief = [f"> {escape(paragraph)}" for paragraph in world.brief.split("\n\n")]
    lines = [_line(name, part, verdict) for name, part in key.parts.items()]
    paragraphs += [f"**{whose}**", "\n>\n".join(brief)]
    paragraphs += ["**Its right answers**", "\n".join(lines), escape(key.moral)]
    return "\n\n".join(paragraphs)


def _why_not_compared(verdict: Verdict) -> str:
    if verdict.report.id == PRACTICE:
        return "Your report is for the practice case, which earns no marks."
    if verdict.report.id:
        return "The id in your report is not known to be yours."
    return "No report gives your id."


def _line(name: str, part: Choice | Number, verdict: Verdict) -> str:
    line = f"- `{name}`: **{escape(_shown(part))}**."
    if name not in verdict.wrong:
        return line
    if typed := verdict.report.lines.get(tidy(name)):
        line += f" You wrote {escape(typed[:MAX_QUOTED])}."
    return f"{line} {escape(verdict.wrong[name])}"


def _shown(part: Choice | Number) -> str:
    if isinstance(part, Choice):
        return part.right
    return f"{part.right:#.4g}".rstrip(".") if part.within is None else f"{part.right:g}"
