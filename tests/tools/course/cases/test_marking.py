"""A student's own case, from the hand-out through their notebook to its mark."""

import contextlib
import copy
import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.course import classroom as c
from tests.tools.course.cases.solvers.c08_groups import solve
from tests.tools.course.classroom import grade
from tools.course.cases.bank import Bank
from tools.course.cases.notebook.cell import deal, fault, read_report, readings
from tools.course.errors import GradingError
from tools.course.exercise_sets import SOURCE
from tools.course.handing_out import hand_out
from tools.course.marking.own_case import Report, judge_all
from tools.course.marking.roster import Roster
from tools.course.notes import Kind
from tools.course.submissions.cells import read_cells
from tools.course.submissions.names import Student
from tools.course.submissions.repair import repair
from tools.notebooks import execute, read

EIGHT, SECRET = "08-group-leakage", "5be1c07a9d34f862e0b7a1d49c53f28e"
BLANK = c.released(EIGHT)
PUBLISHED = read(SOURCE / EIGHT / f"{EIGHT}.ipynb")


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    path = c.assignment(folder, ["8.5"], secret=SECRET, student_id="your username")
    files = c.unzipped(hand_out(path, folder))
    desk = c.send(folder / "desk", files) / "exercises" / EIGHT
    cases = json.loads(next(desk.glob("case-*.json")).read_bytes())

    def answers(student):
        index, table = deal(cases, student)
        found = solve(cases["worlds"][index]["brief"], table)
        return {k: v if isinstance(v, str) else f"{v:#.4g}" for k, v in found.items()}

    def done(student, lines=None, **changes):
        notebook = c.handed_out(files, EIGHT)
        lines = {"id": student} | (lines or answers(student)) | changes
        report = "".join(f"{name}: {value}\n" for name, value in lines.items())
        c.cell(notebook, "case-work").source = f'table = my_case("{student}")'
        c.cell(notebook, "case").source = f'report = """\n{report}"""'
        return notebook

    return SimpleNamespace(path=path, files=files, desk=desk, answers=answers, done=done)


def run(week, notebook):
    """As IPython would, which keeps each cell's text in `In`."""
    variables = {"In": []}
    with contextlib.chdir(week.desk):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                variables["In"].append(cell.source)
                exec(cell.source, variables)


def verdict(notebook, sender, bank):
    cells = read_cells(c.as_bytes(notebook))
    report = c.cell(repair(cells, BLANK).notebook, "case").source
    return judge_all([Report.of(Student(sender), report, cells)], bank, Roster(None, {}, []))[0]


@pytest.fixture(scope="module")
def bank():
    return Bank(EIGHT, SECRET)


def test_no_file_of_the_hand_out_has_the_secret_or_the_code_that_draws_a_world(week):
    assert [name for name, data in week.files.items() if SECRET.encode() in data] == []
    assert [name for name, data in week.files.items() if b"def draw(rng" in data] == []
    assert b"give `my_case` your username" in week.files["README.md"]


def test_the_notebook_runs_in_jupyter_and_does_not_say_whether_the_answers_are_right(week):
    notebook = week.done("Student-A ", week.answers("student-b"))
    execute(notebook, week.desk)
    assert c.cell(notebook, "case-work").outputs[0].text.startswith("This is the case of stud")
    assert c.cell(notebook, "case-check").outputs[0].text.startswith("The report is complete.")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": ""}, "Fill in the report"),
        ({"id": "student-b"}, "not opened the case of student-b"),
        ({"column": "machine"}, "write one of mould, operator, press"),
        ({"other rmse": "about two"}, "write one number"),
        ({"other rmse": "0.0253"}, "4 significant figures"),
    ],
)
def test_the_check_catches_a_report_that_could_not_be_marked(week, changes, message):
    with pytest.raises(AssertionError, match=message):
        run(week, week.done("student-a", **changes))


def test_a_computed_report_is_refused_by_the_check_and_by_the_grader(week, bank):
    right = week.answers("student-a")["other rmse"]
    notebook = week.done("student-a", **{"other rmse": f"{{{right}:.4f}}"})
    c.cell(notebook, "case").source = c.cell(notebook, "case").source.replace('= "', '= f"')
    with pytest.raises(AssertionError, match="Type or paste"):
        run(week, notebook)
    assert not verdict(notebook, "student-a", bank).right


def test_the_practice_case_is_checked_and_a_slip_is_named(week, capsys):
    notebook = c.solved(EIGHT, c.handed_out(week.files, EIGHT))
    run(week, notebook)
    assert "earns no marks. Now do your own." in capsys.readouterr().out
    c.cell(notebook, "case").source = c.cell(notebook, "case").source.replace("2.114", "4.471")
    with pytest.raises(AssertionError, match="matching rmse: That is the mean squared error"):
        run(week, notebook)


@pytest.mark.parametrize(
    "typed",
    [
        *("1234.5", "1234,5", "1,234.5", "1.234,5", "1 234.5", "1'234.5", "1234·5", "1235."),
        *("1.234e3", "1.2345E+03", ".12345e4", "1.2345 × 10³", r"$1.2345 \times 10^{3}$"),
        *("np.float64(1234.4999)", "1234 kg", "**1234.5**", "≈ +1234.5", "123450 %"),
    ],
)
def test_a_number_is_read_however_it_is_typed(typed):
    typed = read_report(f"sd: {typed}")["sd"]
    assert not fault(typed, {"right": 1234.5, "slips": {}, "within": None})
    assert fault(typed, {"right": 1236.5, "slips": {}, "within": None})


@given(st.floats(1e-4, 0.999), st.sampled_from(["", "-", "−", "–"]), st.sampled_from(".,"))
def test_a_fraction_is_read_with_or_without_its_zero(value, sign, point):
    digits = f"{value:.6f}".removeprefix("0.")
    meant = float(f"{'-' if sign else ''}0.{digits}")
    for zero in ("0", ""):
        assert readings(read_report(f"sd: {sign}{zero}{point}{digits}")["sd"]) == [meant]


def test_a_line_that_cannot_be_read_is_looked_at_before_it_costs_the_marks(week, bank):
    right = week.answers("student-a")["other rmse"]
    unclear = week.done("student-a", **{"other rmse": f"{right} (4 s.f.)"})
    assert verdict(unclear, "student-a", bank).query.kind is Kind.UNCLEAR_LINES
    wrong = week.done("student-a", **{"other rmse": "99.99"})
    assert verdict(wrong, "student-a", bank).query is None


def test_a_report_in_its_own_cell_wins_and_another_that_disagrees_is_noticed(week, bank):
    notebook = week.done("student-a")
    first_try = c.cell(week.done("student-a", **{"other rmse": "9.999"}), "case").source
    c.insert(notebook, "case-check", first_try.replace("report", "old"))
    assert verdict(notebook, "student-a", bank).right
    assert (
        repair(read_cells(c.as_bytes(notebook)), BLANK).queries["Q5"].kind
        is Kind.SEVERAL_REPORTS
    )


def test_lines_without_their_colons_are_looked_at(week, bank):
    notebook = week.done("student-a")
    report = c.cell(notebook, "case")
    report.source = report.source.replace("other rmse:", "other rmse =")
    assert verdict(notebook, "student-a", bank).query.kind is Kind.UNCLEAR_LINES
    report.source = report.source.replace(":", " =")
    assert (
        repair(read_cells(c.as_bytes(notebook)), BLANK).queries["Q5"].kind is Kind.UNREAD_REPORT
    )


def test_an_address_serves_for_the_username_that_dealt_the_table(week, bank):
    assert verdict(week.done("stua@uni.example", week.answers("stua")), "stua", bank).right


def test_under_blind_marking_a_case_counts_unless_two_senders_give_its_id(week, tmp_path):
    blind = "Participant_{}_assignsubmission_file/x.ipynb".format
    sent = {blind(n): week.done(who) for n, who in enumerate(["stua", "stub", "stub"], 11)}
    grade(c.send(tmp_path / "in", sent), tmp_path / "marks", assignment=week.path)
    rows = sorted(c.table(tmp_path / "marks/marks.csv"), key=lambda row: row["reference"])
    assert [(row["status"], row["total"]) for row in rows] == [
        ("final", "4"),
        ("provisional", "0"),
        ("provisional", "0"),
    ]
    assert "and so does another sender's report" in rows[1]["notes"]


def test_a_students_variables_do_not_disturb_the_cases_check(week, capsys):
    notebook = c.insert(week.done("student-a"), "case-work", "readings = fault = tidy = 0")
    run(week, notebook)
    assert "The report is complete." in capsys.readouterr().out


def test_a_choice_of_numbers_is_no_answer():
    assert readings("1.234 or 5.678") == []
    assert readings("−0.5") == [-0.5]


def test_an_untidy_report_earns_its_marks(week, bank):
    own = week.answers("student-a")
    untidy = {f"  {k.title().replace(' ', '_')} ": f'"{v.upper()}",' for k, v in own.items()}
    notebook = week.done("STUDENT-A", dict(reversed(untidy.items())))
    run(week, notebook)
    # Pasted into a new cell, above a later try at the practice case.
    c.insert(notebook, "case-work", "my_" + c.cell(notebook, "case").source)
    assert verdict(c.stripped(c.solved(EIGHT, notebook)), "student-a", bank).right


def test_in_a_class_of_200_only_ones_own_work_earns_the_marks(week, bank):
    ids = [f"s{20260000 + index}" for index in range(200)]
    answers = {student: week.answers(student) for student in ids}
    for student, neighbour in zip(ids, ids[1:] + ids[:1], strict=True):
        relabelled = copy.deepcopy(PUBLISHED)
        for cell in relabelled.cells:
            cell.source = cell.source.replace("id: practice", f"id: {student}")
        copies = [week.done(who, answers[neighbour]) for who in (neighbour, student)]
        for notebook in [PUBLISHED, relabelled, *copies]:
            assert not verdict(notebook, student, bank).right
        assert verdict(week.done(student, answers[student]), student, bank).right


@pytest.mark.parametrize(
    ("wrong", "share"),
    [
        ([], 1),
        (["other rmse"], 0.75),
        (["column", "split"], 0.5),
        (["column", "split", "other rmse"], 0.25),
        (["matching rmse", "other rmse"], 0),  # Two choices could be guesses.
    ],
)
def test_each_line_earns_its_part(week, bank, wrong, share):
    notebook = week.done("student-a", **dict.fromkeys(wrong, "99.99"))
    assert verdict(notebook, "student-a", bank).share == share


def test_another_secret_is_noticed(week):
    found = verdict(week.done("student-a"), "student-a", Bank(EIGHT, SECRET + "!"))
    assert (found.right, found.query.kind) == (False, Kind.OTHER_CASES)


def test_the_grader_marks_the_case_and_shows_each_student_their_own_answers(week, tmp_path):
    endless = c.insert(week.done("stua"), "case-work", "while True: pass")
    moodle = "Student {}_{}_assignsubmission_file_/x.ipynb".format
    sent = {
        moodle("A", 1): endless,
        moodle("B", 2): week.done("stua"),
        moodle("C", 3): week.done("stuc", **{"other rmse": "<b>*1.111*</b>"}),
        moodle("D", 4): PUBLISHED,
    }
    folder, out = c.send(tmp_path / "in", sent), tmp_path / "marks"

    def graded(**options):
        grade(folder, out, assignment=week.path, **options)
        return [(row["status"], row["total"]) for row in c.table(out / "marks.csv")]

    # Moodle's download has only names, so nothing yet says whose the ids are.
    assert graded() == [("provisional", "0")] * 3 + [("final", "0")]
    listed = tmp_path / "class.csv"
    listed.write_text(
        "username,name\n" + "".join(f"stu{x.lower()},Student {x}\n" for x in "ABCD")
    )
    assert graded(class_list=listed) == [
        ("final", "4"),
        ("provisional", "0"),
        ("final", "3"),
        ("final", "0"),
    ]
    notes = [row["notes"] for row in c.table(out / "marks.csv")]
    assert notes[0] == ""
    assert "Q8.5 is right for the id 'stua', which is not known to be the sender's" in notes[1]
    assert notes[2] == "Q8.5: wrong: other rmse."
    assert "practice case" in notes[3]
    for letter in "ABCD":
        shown = c.page(out, f"Student {letter}").text
        assert f"other rmse: {week.answers('stu' + letter.lower())['other rmse']}." in shown
    assert "You wrote <b>*1.111*</b>." in c.page(out, "Student C").text
    assert "Total: 4 out of 4." in c.page(out, "Student A").text
    assert not [p for p in out.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]

    c.enter(out, "Student C", "Q8.5", mark="3.5")
    c.enter(out, "Student B", "Q8.5", mark="0")
    assert graded(class_list=listed)[1:3] == [("final", "0"), ("final", "3.5")]
    assert "is right for the id 'stua'" in c.row_of(out, "Student B")["notes"]
    assert "is right for the id 'stua'" in c.table(out / "manual.csv")[1]["note"]

    # Sent again, under an address, with the report in a new cell and the old one left blank.
    again = c.handed_out(week.files, EIGHT)
    c.insert(again, "case-work", c.cell(week.done("stuc@uni.example"), "case").source)
    c.send(folder, {moodle("C", 3).replace("x.", "x (1)."): again})
    assert graded(class_list=listed)[2] == ("provisional", "3.5")
    c.enter(out, "Student C", "Q8.5", mark="")
    assert graded(class_list=listed)[2] == ("final", "4")

    with pytest.raises(GradingError, match="graded with a secret"):
        grade(folder, out, assignment=c.assignment(tmp_path, ["8.5"]))


def test_without_a_secret_it_is_practice_and_counts_only_if_it_is_set(tmp_path):
    folder = c.send(tmp_path / "in", {"a.ipynb": c.solved(EIGHT)})
    grade(folder, tmp_path / "marks")
    row = c.row_of(tmp_path / "marks", "a")
    assert (row["total"], row["out_of"], "Q8.5" in row) == ("8", "12", False)
    path = c.assignment(tmp_path, ["8.5"])
    said = []
    grade(folder, tmp_path / "marks", assignment=path, say=said.append)
    assert "There is no secret" in "\n".join(said)
    assert c.row_of(tmp_path / "marks", "a")["total"] == "4"


@pytest.mark.parametrize("name", ["irrelevant", "idle", "Idle"])
def test_a_line_is_marked_under_its_present_name_or_its_former_one(name):
    text = f"id: practice\n{name}: band7\nfolds: three\nscore: 0.2018\ngcv: 0.2022\n"
    report = Report.of(Student("ann"), text, [])
    (found,) = judge_all([report], Bank("18-how-many-folds"), Roster(None, {}, []))
    assert found.right
