"""A tiny book with everything that an edition could get wrong or give away."""

import shutil

import nbformat

from tools.notebooks import ROOT, read

URL = "https://github.com/some-one/course"
TOC = """
format: jb-book
root: book/index
parts:
  - caption: Part I. Tricks & traps
    numbered: 1
    chapters: [{glob: book/0*}]
  - caption: Practice
    chapters:
      - {file: book/exercises, sections: [{glob: exercises/*/*}]}
      - {file: book/self-tests}
      - {file: book/solutions, sections: [{glob: solutions/*/*}]}
  - caption: For Instructors
    chapters: [{file: book/teaching.md}, {file: book/my-notes}]
"""
PICTURE = """
import base64, io, PIL.Image
file = io.BytesIO()
PIL.Image.new("RGB", (321, 123), "red").save(file, "png")
png = base64.b64encode(file.getvalue()).decode()
shown = {"image/png": png}
"""
EXPLORABLE = PICTURE + 'display(shown | {"text/html": "<p>a" + " slider</p>"}, raw=True)'
ANSWER = (
    f"### BEGIN SOLUTION\nprint('SECRET'){PICTURE}display(shown, raw=True)\n### END SOLUTION"
)


def fill(project):
    project.write("_toc.yml", TOC)
    links = "[answers](solutions.md), [one](../solutions/01-a/01-a.ipynb), [notes](teaching.md)"
    project.write("book/index.md", f"# A tiny book\n\nSee {links}.\n")
    project.write("book/teaching.md", "# Teaching\n\nSECRET\n")
    project.write("book/self-tests.md", "# Self-tests\n")
    project.write("book/my-notes.md", "# Notes\n\nSECRET\n")
    for name in ["nbgrader_config.py", "book/exercises.md", "book/solutions.md"]:
        shutil.copy(ROOT / name, project.root / name)
    project.notebook("book/01-a.ipynb", "# A chapter", "6 * 7")
    path = project.notebook("solutions/01-a/01-a.ipynb", "# Exercises 1", ANSWER)
    notebook = read(path)
    flags = {"grade": False, "locked": False, "solution": True, "task": False}
    notebook.cells[1].metadata.nbgrader = flags | {"grade_id": "a", "schema_version": 3}
    nbformat.write(notebook, path)
    for tool in ["book.colab", "course.exercises"]:
        result = project.tool(tool, BOOK_REPO_URL=URL)
        assert result.returncode == 0, result.stdout
    return project
