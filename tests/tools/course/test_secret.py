"""The secret is made by the hand-out, and git sees neither it nor anything of students'."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.tools.course import classroom as c
from tools.course.cases.bank import Bank
from tools.course.coursework import read_coursework
from tools.course.errors import GradingError
from tools.course.git import keep_out_of_git
from tools.course.handing_out import hand_out
from tools.notebooks import ROOT


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode()


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "course").mkdir()
    git(tmp_path / "course", "init")
    return tmp_path / "course"


def seen_by_git(folder):
    return sorted(
        filter(None, git(folder, "ls-files", "-zo", "--exclude-standard").split("\0"))
    )


def cases(files):
    (text,) = (data for name, data in files.items() if "/case-" in name)
    return json.loads(text)


def test_the_hand_out_makes_one_secret_and_keeps_to_it(repository, tmp_path):
    week = c.assignment(repository, ["3.5"])
    written = week.read_bytes()
    files = c.unzipped(hand_out(week, tmp_path))
    secret = (repository / "week.secret").read_text().strip()
    assert re.fullmatch("[0-9a-f]{32}", secret)
    assert os.name != "posix" or (repository / "week.secret").stat().st_mode & 0o077 == 0
    assert (week.read_bytes(), seen_by_git(repository)) == (written, ["week.toml"])
    assert not any(secret.encode() in data for data in files.values())
    assert read_coursework(week).secret == secret
    assert cases(files) == json.loads(Bank(c.THREE, secret).text())
    assert cases(c.unzipped(hand_out(week, tmp_path))) == cases(files)

    sent = c.send(tmp_path / "in", {"a.ipynb": c.solved(c.THREE, c.handed_out(files))})
    (repository / "week.secret").unlink()
    with pytest.raises(GradingError, match=r"handed out with a secret.* week\.secret"):
        c.grade(sent, tmp_path / "marks", assignment=week)


def test_no_secret_is_made_where_no_own_case_is_set(tmp_path):
    hand_out(c.assignment(tmp_path, ["3"]), tmp_path)
    assert not (tmp_path / "week.secret").exists()


@pytest.mark.parametrize(
    "secret",
    [
        "cat",
        2026,
        "put four random words here",
        "correct horse battery staple",
        "ab" * 20,
        "Week 3 Statistics 2027 Spring Semester",
    ],
)
def test_a_weak_secret_is_refused_by_the_hand_out_and_still_read_for_grading(tmp_path, secret):
    week = c.assignment(tmp_path, ["3"], secret=secret)
    with pytest.raises(GradingError, match=r'could guess.* Delete its line.*"3\.5"'):
        hand_out(week, tmp_path / "zips")
    assert not (tmp_path / "zips").exists()
    assert read_coursework(week).secret == str(secret)


def test_a_secret_in_a_file_that_git_tracks_is_refused(repository, tmp_path):
    week = c.assignment(repository, ["3.5"], secret="5be1c07a9d34f862e0b7a1d49c53f28e")
    git(repository, "add", "week.toml")
    with pytest.raises(GradingError, match=r"Git tracks .*week\.toml"):
        hand_out(week, tmp_path)


@pytest.mark.parametrize("name", ["week 3", "#1", "!late ", "[a]*", "é"])
def test_one_name_is_ignored_however_it_is_spelt(repository, name):
    c.send(repository, {f"deep/{name}/x": b"", "deep/a/x": b"", f"{name}/x": b""})
    keep_out_of_git(repository / "deep" / name)
    assert seen_by_git(repository) == sorted(["deep/a/x", f"{name}/x"])


def test_grading_hides_its_inputs_and_outputs_from_git(repository):
    sent = c.send(repository, {"notes.md": b"", "docs/people.txt": b"a\n", "docs/w/a.pdf": b""})
    week = c.assignment(repository, ["3.1"])
    listed = sent / "docs/people.txt"
    c.grade(sent / "docs/w", sent / "results", assignment=week, class_list=listed)
    assert seen_by_git(repository) == ["notes.md", "week.toml"]


def test_the_repository_ignores_whatever_is_put_in_its_top_folder(repository):
    shutil.copy(ROOT / ".gitignore", repository)
    strays = ["Week 3.zip", "downloads/a.ipynb", "list.xlsx", "assignments/one-week.secret"]
    ours = git(ROOT, "ls-files", "-z").split("\0")[:-1]
    c.send(repository, dict.fromkeys({*strays, *ours} - {".gitignore"}, b""))
    assert seen_by_git(repository) == sorted(ours)
