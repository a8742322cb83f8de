"""TeX as MathML, which a browser draws by itself."""

import html
import re

from docutils.utils.math.latex2mathml import tex2mathml

# What Jupyter accepts, in the spelling that docutils knows.
SPELLINGS = {
    r"\\[dt](frac|binom)(?![a-zA-Z])": r"\\\1",
    r"\\dots[bcimo]?(?![a-zA-Z])": r"\\ldots",
    r"\\frac\s*(\d)\s*(\d)": r"\\frac{\1}{\2}",
    r"\\frac\s*(\d)": r"\\frac{\1}",
    r"\\(?:text(?:bf|it|rm|sf|tt|normal)|mbox)(?![a-zA-Z])": r"\\text",
    r"\\(begin|end)\{(?:align|eqnarray|gather|gathered|split)\*?\}": r"\\\1{aligned}",
    r"\\(?:begin|end)\{equation\*?\}|\\nonumber|\\[bB]igg?[lrm]?(?![a-zA-Z])": " ",
}


class TexError(ValueError):
    """A formula is unfinished, or uses a command that is not known."""


def mathml(tex: str, *, block: bool) -> str:
    """A `<math>` element, in which whatever was typed is text and never markup."""
    for spelling, replacement in SPELLINGS.items():
        tex = re.sub(spelling, replacement, tex)
    try:
        indented = tex2mathml(tex.strip(), as_block=block)
    # Unfinished TeX raises more than docutils' own MathError.
    except Exception as error:
        raise TexError(str(error)) from error
    return re.sub(r">\n\s*<", "><", indented)


def formula(tex: str, *, block: bool) -> str:
    """A student's formula as HTML. One that cannot be typeset is shown as it was typed."""
    try:
        return mathml(tex, block=block)
    except TexError:
        return f'<code class="tex">{html.escape(tex)}</code>'
