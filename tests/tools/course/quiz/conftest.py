import re

import pytest

from tools.course.quiz import source
from tools.notebooks import ROOT


@pytest.fixture(scope="session")
def quizzes():
    return [source.load(source.SOURCE / f"{name}.toml") for name in source.available()]


@pytest.fixture(scope="session")
def example():
    """The file that the instructor's page gives as its example."""
    page = (ROOT / "book/quizzes.md").read_text("utf-8")
    return re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "quizzes" / "01-topic.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return source.load(path)

    return load
