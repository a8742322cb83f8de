"""The chapters' claims take minutes to test. This checks that their last pass still counts."""

import shutil

import nbformat
import pytest

from studies import _claims
from studies._claims import CLAIMS, chapter_of, fingerprint, has_passed, record_file
from tools.notebooks import CHAPTERS, NotebookError, read


def test_every_chapter_has_claims():
    assert set(CHAPTERS) <= set(map(chapter_of, CLAIMS.values()))


@pytest.mark.parametrize("name", CLAIMS)
def test_the_claims_were_tested_on_the_chapter_as_it_stands(name):
    assert has_passed(CLAIMS[name]), "Run `make refresh`."


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("claims.py", "assert ", "assert not ", True),
        ("claims.py", "import ", "import  ", False),
        ("claims.py", "\ndef test_", '\n"""Reworded."""\ndef test_', False),
        ("chapter.ipynb", "DATA_SETS = 2000", "DATA_SETS = 200", True),
        ("chapter.ipynb", "formula:          0.20025", "formula:          0.20026", True),
        ("chapter.ipynb", "## Misconceptions", "## Mistakes", False),
        ("chapter.ipynb", "SEED = 3", "SEED = 3  # A comment", False),
    ],
)
def test_which_edits_outdate_a_record(file, old, new, matters, tmp_path):
    claims = shutil.copy(CLAIMS["claims-03"], tmp_path / "claims.py")
    nbformat.write(read(CHAPTERS[2]), chapter := tmp_path / "chapter.ipynb")
    before, text = fingerprint(claims, chapter), (tmp_path / file).read_text("utf-8")
    assert old in text
    (tmp_path / file).write_text(text.replace(old, new), "utf-8")
    assert (fingerprint(claims, chapter) != before) == matters


def test_a_false_claim_loses_its_record(tmp_path, monkeypatch):
    monkeypatch.setattr(_claims, "RECORDS", tmp_path)
    claims = tmp_path / "test_03_trial.py"
    claim = "import pytest\n@pytest.mark.study\ndef test_claim():\n    assert {}\n"
    claims.write_text(claim.format("2 > 1"))
    _claims.check(claims)
    assert has_passed(claims)
    claims.write_text(claim.format("1 > 22"))
    assert not has_passed(claims)
    with pytest.raises(NotebookError, match="assert 1 > 22"):
        _claims.check(claims)
    assert not record_file(claims).exists()
