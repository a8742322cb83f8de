"""Scripts that make the book, the slides, the PDF and a course. `foldwise` needs none of them.

A module of `book/` or `course/` that is listed here also has a short name, by which it can be
run or imported: `python -m tools.grade` is `python -m tools.course.grade`.
"""

import sys
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec

_SHORT = {
    "book": "chapter_costs colab editions executed notebooks refresh repository site_hooks "
    "site_launch site_omissions site_outputs student_site",
    "course": "exercises grade handout quiz",
}
_FOLDER = {name: folder for folder, names in _SHORT.items() for name in names.split()}
_FORWARD = """\
import importlib, runpy, sys
if __name__ == "__main__":
    runpy.run_module({0!r}, run_name="__main__", alter_sys=True)
else:
    sys.modules[__name__] = importlib.import_module({0!r})
"""


class _ShortNames(MetaPathFinder, InspectLoader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, module, *_ = *name.split("."), ""
        return ModuleSpec(name, self) if package == __name__ and module in _FOLDER else None

    def get_source(self, name: str) -> str:
        package, module, *inside = name.split(".")
        return _FORWARD.format(".".join([package, _FOLDER[module], module, *inside]))


sys.meta_path.insert(0, _ShortNames())
