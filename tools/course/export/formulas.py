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


def formula(tex: str, *, block: bool) -> str:
    """A formula that cannot be converted is shown as it was typed."""
    known = tex
    for spelling, replacement in SPELLINGS.items():
        known = re.sub(spelling, replacement, known)
    try:
        return re.sub(r">\n\s*<", "><", tex2mathml(known.strip(), as_block=block))
    # Unfinished TeX raises more than docutils' own MathError.
    except Exception:
        return f'<code class="tex">{html.escape(tex)}</code>'
