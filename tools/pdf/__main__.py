"""Typeset the book as _build/pdf/what-cv-measures.pdf. Run by `make pdf`; needs TeX."""

import re
import shutil
import subprocess
import sys

from tools.book import editions
from tools.notebooks import ROOT

FOLDER = ROOT / "_build" / "pdf"
NAME = "what-cv-measures"
PROGRAMS = ["latexmk", "xelatex", "kpsewhich"]
# One file from each of the packages below.
FILES = [
    "adjustbox.sty",
    "DejaVuSansMono.ttf",
    "FreeSerif.otf",
    "pzdr.tfm",
    "texgyretermes-math.otf",
]
INSTALL = """\
On Debian or Ubuntu:
  sudo apt install latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended \\
    fonts-dejavu fonts-freefont-otf fonts-texgyre-math
Elsewhere, install the whole of TeX Live or MacTeX."""
SETTINGS = {
    "latex_additional_files": ["tools/pdf/coursebook.sty"],
    "latex_domain_indices": False,
    "latex_table_style": ["booktabs"],
    "latex_use_xindy": False,
    "latex_elements": {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "oneside",
        "figure_align": "!htbp",
        "preamble": r"\usepackage{coursebook}",
        # The style file takes the place of these.
        **dict.fromkeys(["fontpkg", "fncychap", "fvset", "makeindex", "printindex"], ""),
    },
}
# Under two points too wide, or ten too tall, is lost in the margin.
FLAW = re.compile(
    r"^(?:Missing character|Overfull \\hbox \((?![01]\.)|Overfull \\vbox \(\d\d"
    r"|LaTeX Warning: (?:Float too large|(?:Hyper r|R)eference|Citation)).*",
    re.MULTILINE,
)


def missing() -> list[str]:
    absent = [program for program in PROGRAMS if not shutil.which(program)]
    return absent or [
        file
        for file in FILES
        if subprocess.run(["kpsewhich", file], capture_output=True).returncode
    ]


def main() -> None:
    if absent := missing():
        sys.exit(f"The PDF needs TeX, and these are missing: {', '.join(absent)}.\n{INSTALL}")
    latex = editions.build(FOLDER, "latex", also_without="book/solutions", **SETTINGS)
    print("Typesetting", flush=True)
    command = ["latexmk", "-pdfxe", "-interaction=nonstopmode", "-halt-on-error", NAME]
    result = subprocess.run(command, cwd=latex, capture_output=True)
    log_file = latex / f"{NAME}.log"
    log = log_file.read_text("utf-8", errors="replace")
    if result.returncode:
        error = re.search(r"^!.*(?:\n.*){0,8}", log, re.MULTILINE)
        reason = error[0] if error else result.stderr.decode(errors="replace")
        sys.exit(f"TeX stopped. Its log is {log_file}.\n{reason}")
    pdf = shutil.move(latex / f"{NAME}.pdf", FOLDER)
    print(f"The PDF is {pdf}")
    if flaws := dict.fromkeys(FLAW.findall(log)):
        sys.exit("\n".join([f"It has flaws. Line numbers are those of {NAME}.tex:", *flaws]))


if __name__ == "__main__":
    main()
