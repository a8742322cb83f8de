# Run this cell. It defines my_case and check_report.
import hashlib
import io
import json
import pathlib
import re
import textwrap
import unicodedata

import pandas as pd

CASES = "case.json"
DEALT = set()
# Other ways to write a minus sign, a power of ten, a point and a gap between thousands.
SPELLINGS = {
    r"[\u2010-\u2015\u2212]": "-",
    r"^- ": "-",
    r"(?<=\d) ?(?:[x×*·]|\\times) ?10(?:\^|\*\*)?[({]?([-+]?\d+)[)}]?": r"e\1",
    r"(?<=\d)·(?=\d)": ".",
    r"(?<=\d)[ '’_](?=\d{3}(?!\d))": "",
}
# The digits of a number, with its mark for thousands and its mark for decimals.
NOTATIONS = [
    (r"\d+(\.\d+)?|[1-9]\d?\d?(,\d{3})+(\.\d+)?", ",", "."),
    (r"\d+,\d+|[1-9]\d?\d?(\.\d{3})+(,\d+|\.\d{3})", ".", ","),
]


def tidy(text: str) -> str:
    """Ids and words are the same in any letter case, quoted or not."""
    words = unicodedata.normalize("NFKC", str(text)).casefold().split()
    return " ".join(words).strip("\"'`“”‘’.,; ")  # noqa: RUF001


def deal(cases: dict, student_id: str) -> tuple[int | None, pd.DataFrame]:
    """Which world is this student's, None for practice, and their rows of it."""

    def lot(item: object) -> int:
        text = f"{cases['salt']}/{tidy(student_id)}/{item}"
        return int(hashlib.sha256(text.encode()).hexdigest(), 16)

    if tidy(student_id) == "practice" or not cases["worlds"]:
        return None, pd.read_csv(io.StringIO(cases["practice"]["table"]))
    index = lot("world") % len(cases["worlds"])
    world = cases["worlds"][index]
    table = pd.read_csv(io.StringIO(world["table"]))
    units = table[world["unit"]] if world["unit"] else table.index.to_series()
    order = sorted(set(units), key=lot)
    kept = units.isin(order[: len(order) * 4 // 5])
    return index, table[kept].reset_index(drop=True)


def read_report(text: str) -> dict[str, str]:
    lines = {}
    for line in text.splitlines():
        name, colon, value = line.split(" #")[0].partition(":")
        name = tidy(name).replace("_", " ")
        if name != "id":  # Or `tidy` would take the point of .25 for punctuation.
            value = re.sub(r"(?<![\w.,])(?=[.,]\d)", "0", value)
        if colon:
            lines[name] = tidy(value.removesuffix('"""'))
    return lines


def readings(text: str) -> list[float]:
    """The number that was typed. In 1,234 the comma may mark decimals or thousands."""
    for spelling, plain in SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    number = r"(?<![\w.])([-+]?)(\d(?:[\d.,]*\d)?)\.?(e[-+]?\d+)?( ?%)?"
    found = re.findall(number, text)
    if len(found) != 1 or "{" in text:
        return []
    ((sign, digits, exponent, percent),) = found
    forms = [
        digits.replace(thousands, "").replace(point, ".")
        for pattern, thousands, point in NOTATIONS
        if re.fullmatch(pattern, digits)
    ]
    scale = 100 if percent else 1
    return [float(sign + form + exponent) / scale for form in forms]


def fault(typed: str, part: dict) -> str:
    """What is wrong with one line of a report, or nothing."""
    if "wrong" in part:
        hints = {tidy(option): hint for option, hint in part["wrong"].items()}
        right = typed == tidy(part["right"])
        return (
            "" if right else hints.get(typed, "That is not one of the options.")
        )
    for hint, value in [("", part["right"]), *part["slips"].items()]:
        fourth_figure = 10.0 ** (int(f"{value:e}".split("e")[1]) - 3)
        within = fourth_figure if part["within"] is None else part["within"]
        if any(abs(number - value) <= within for number in readings(typed)):
            return hint
    return "That is not the figure for this table."


def open_cases() -> dict:
    if not pathlib.Path(CASES).exists():
        raise FileNotFoundError(
            f"Put {CASES} in the folder {pathlib.Path.cwd()}."
        )
    return json.loads(pathlib.Path(CASES).read_text("utf-8"))


def my_case(student_id: str) -> pd.DataFrame:
    """Print the brief of this student's case, and return its table."""
    cases = open_cases()
    assert tidy(student_id), 'Give your id in quotation marks, or "practice".'
    index, table = deal(cases, student_id)
    DEALT.add(tidy(student_id))
    if index is not None:
        print(f"This is the case of {tidy(student_id)}.\n")
    elif cases["worlds"]:
        print(f"This is for practice. For marks, give my_case {cases['id']}.\n")
    else:
        print("This is the practice case.\n")
    world = cases["practice"] if index is None else cases["worlds"][index]
    print(
        "\n\n".join(
            textwrap.fill(text, 64) for text in world["brief"].split("\n\n")
        )
    )
    return table


def check_report(report: str) -> None:
    """Check the answers for the practice case, and for any other only their form."""
    cases, lines = open_cases(), read_report(report)
    history = "".join(globals().get("In", []))
    assert report in history or not history, (
        "Type or paste the answers themselves. The report is read as text, and never run."
    )
    assert lines.get("id"), (
        "Fill in the report, starting with the id that you gave my_case."
    )
    assert lines["id"] in DEALT, f"You have not opened the case of {lines['id']}."
    index, _ = deal(cases, lines["id"])
    world = cases["practice"] if index is None else cases["worlds"][index]
    for name, form in world["form"].items():
        typed = lines.get(tidy(name), "")
        if isinstance(form, list):
            assert typed in map(tidy, form), (
                f"{name}: write one of {', '.join(form)}."
            )
        else:
            assert readings(typed), f"{name}: write one number."
            assert len(re.sub(r"\D", "", typed).lstrip("0")) >= form, (
                f"{name}: give {form} significant figures or more, as in 0.02500 or 17.30."
            )
        if index is None:
            hint = fault(typed, world["key"][name])
            assert not hint, f"{name}: {hint}"
    if index is not None:
        print(
            "The report is complete. Whether it is right will show when it is marked."
        )
    elif cases["worlds"]:
        print(
            "That is right for the practice case, which earns no marks. Now do your own."
        )
    else:
        print("That is right for the practice case.")
