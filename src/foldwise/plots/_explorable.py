"""A notebook output with three forms: live controls, a plain table and a still picture."""

import base64
import html
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from foldwise.plots._theme import MUTED, TRAINING, TRUTH


def _asset(name: str) -> str:
    return (files("foldwise.plots") / "assets" / name).read_text("utf-8")


@dataclass(frozen=True, kw_only=True, repr=False)
class Explorable:
    """A figure whose controls need no kernel or network, and only look up what is in `data`.

    Where scripts are removed, as in a notebook that JupyterLab does not yet trust, `table`
    shows instead. Where there is no HTML, as in a PDF, the picture drawn by `still` does.
    """

    kind: str
    title: str
    data: Mapping[str, Any]
    table: pd.DataFrame
    still: Callable[[], Figure]

    def __repr__(self) -> str:
        return f"<Figure to explore: {self.title}>"

    def _repr_html_(self) -> str:
        # With "<" escaped, no label can close the script.
        data = json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))
        data = data.replace("<", r"\u003c")
        title = html.escape(self.title)
        table = "".join(map(str.strip, self.table.to_html(border=0).splitlines()))
        return (
            f'<div class="fw-explorable" role="group" aria-label="{title}" '
            f'style="--ink:{TRUTH.color};--muted:{MUTED};--pale:{TRAINING}">\n'
            f'<div class="fw-plain"><p>{title}. <em>To explore this figure, run the notebook '
            f"as far as this cell, with JavaScript on.</em></p>\n{table}</div>\n"
            f"<style>\n{_asset('explorable.css')}</style>\n"
            f"<script>(data => {{\n{_asset('controls.js')}{_asset(f'{self.kind}.js')}"
            f"}})({data})</script>\n</div>"
        )

    def _repr_png_(self) -> str:
        picture = io.BytesIO()
        self.still().savefig(picture, format="png")
        return base64.b64encode(picture.getvalue()).decode()
