import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.course.classlist.platforms import (
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
    Person,
    Plain,
    people,
)
from tools.course.classlist import Doubt
from tools.course.submissions.names import Student

CLASS = people(3)
NAMESAKES = [*CLASS, Person(3, "Student", "A")]


def outcomes(class_list, *sent):
    """For each sender, a member's place in the list, or the places of a doubt's candidates."""
    place, found = class_list.members.index, class_list.match(iter(sent))
    return [
        [*map(place, found[s].candidates)] if isinstance(found[s], Doubt) else place(*found[s])
        for s in sent
    ]


@pytest.mark.parametrize("platform", [Moodle(), Canvas(), Brightspace(), Plain()])
def test_a_file_may_be_named_by_any_id_or_the_name(read, platform):
    stems = ["00260102", "260102", "STUB26", "student-b", "B, Student", "00260102_Student_B"]
    assert outcomes(read(platform.export(CLASS)), *map(Student, stems)) == [1] * 6


@pytest.mark.parametrize(
    ("listed", "sent"),
    [
        ("Stüdent É", "Student E"),
        ("Stüdent É", "Stuedent E"),
        ("Stüdent É", "Stu\u0308dent E\u0301"),
        ("Stüdent A", "astdent"),
        ("Student Ł-Ø", "lostudent"),
        ("Student D'E", "Student DE"),
        ("Student A B", "B Student A"),
        ("学生 甲", "甲学生"),
    ],
)
def test_a_name_is_folded(read, listed, sent):
    class_list = read(f"id,name\n1,Student Z\n2,{listed}\n3,学生 乙\n")
    assert outcomes(class_list, Student(sent, "13394")) == [1]


@pytest.mark.parametrize("stem", ["Studnet Alpha", "Student Alpha B", "Alpha", "s2601010"])
def test_a_near_miss_is_only_a_candidate(read, stem):
    class_list = read("id,name\ns260101,Student Alpha\nx9,Learner Omega\n")
    assert outcomes(class_list, Student(stem)) == [[0]]
    assert class_list.find(stem) is None


@pytest.mark.parametrize(("listed", "sent"), [("छात्र कि", "छात्र का"), ("学生 甲", "学生 家")])
def test_names_that_differ_in_a_vowel_sign_or_only_sound_alike_are_two(read, listed, sent):
    assert read(f"id,name\n1,{listed}\n").find(sent) is None


@pytest.mark.parametrize(
    ("platform", "sender", "expected"),
    [
        (Moodle(), Student("Student A", reference="4024"), 3),
        (Canvas(), Student("astudent", "13394"), 3),
        (Blackboard(), Student("stud26"), 3),
        (Brightspace(), Student("Student A", "13394"), [0, 3]),
        (Plain(), Student("student-a"), [0, 3]),
        # The id stands when the name is nobody else's.
        (Canvas(), Student("team1", "13392"), 1),
        # Brightspace may put an id before the name, or before a part of it.
        (Brightspace(), Student("stud26 Student A", "13394"), 3),
        (Brightspace(), Student("00260104 A", "13394"), 3),
        (Brightspace(), Student("00260104 B", "13394"), [3]),
        # The id and the name disagree.
        (Moodle(), Student("Student C", reference="4022"), [1, 2]),
        (Canvas(), Student("cstudent", "13392"), [1, 2]),
        (Plain(), Student("Student C", "260102"), [1, 2]),
        (Plain(), Student("Learner Z", "260102"), [1]),
        # The platform's own id is missing from its list.
        (Moodle(), Student("Student B", reference="9999"), [1]),
        (Canvas(), Student("bstudent", "9999"), [1]),
        # An id of one kind is not taken for another.
        (Canvas(), Student("bstudent", "260102"), [1]),
        (Brightspace(), Student("Student C", "260102"), 2),
        (Moodle(), Student("4022"), []),
        (Plain(), Student("Student C", reference="260102"), 2),
        (Canvas(), Student("anon_Zk91p", reference="Zk91p"), []),
    ],
)
def test_ids_and_names_together(read, platform, sender, expected):
    assert outcomes(read(platform.export(NAMESAKES)), sender) == [expected]


def test_senders_whom_the_platform_tells_apart_cannot_share_a_member(read):
    sent = [Student("Student A", "1"), Student("Student A", "2"), Student("Student B", "3")]
    assert outcomes(read(Brightspace().export(CLASS)), *sent) == [[0], [0], 1]


def test_a_username_outranks_another_students_number_on_blackboard(read):
    rows = Blackboard().rows(CLASS)
    rows[1][2] = "260102"
    assert outcomes(read(rows), Student("260102")) == [0]


def test_a_list_without_names_says_what_the_download_needs(read):
    rows = [row[:2] + row[5:] for row in Brightspace().rows(CLASS)]
    (doubt,) = read(rows).match([Student("Student A", "13391")]).values()
    assert "add the names" in doubt.reason


def test_a_member_answers_only_to_what_is_theirs_alone(read):
    class_list = read(Moodle().export(NAMESAKES))
    a, b, _, namesake = class_list.members
    assert (a.name, a.id, a.row, namesake.row) == ("Student A", "00260101", 2, 5)
    for text in (" 260102 ", "STUB26@uni.example", "stub26", "student b"):
        assert [m for m in class_list.members if m.answers_to(text)] == [b]
        assert class_list.find(text) == b
    for text in ("Student A", "4021", "", "stub26@other.example"):
        assert not any(member.answers_to(text) for member in class_list.members)


def test_the_id_shown_is_one_that_finds_the_member(read):
    class_list = read("student id,email\nTBC,a@uni.example\nTBC,a@other.example\n")
    assert [class_list.find(member.id) for member in class_list.members] == class_list.members
    assert class_list.find("a") is None


@pytest.mark.parametrize("german", [False, True])
def test_an_anonymous_worksheet_has_no_ids(read, german):
    member = read(Moodle(blind=True, german=german).export(CLASS)).members[0]
    assert member.anonymous
    assert (member.name, member.id) == (
        "Teilnehmer/in4021" if german else "Participant 4021",
        "",
    )


@given(st.lists(st.sampled_from("ABC"), min_size=1, max_size=5), st.data())
def test_a_name_never_gives_one_students_work_to_another(read, letters, data):
    everyone = [Person(serial, "Student", last) for serial, last in enumerate(letters)]
    sent = data.draw(st.lists(st.sampled_from(everyone), unique=True))
    found = outcomes(
        read(Brightspace().export(everyone)),
        *(Student(p.name, str(p.platform_id)) for p in sent),
    )
    for person, outcome in zip(sent, found, strict=True):
        alike = [other.serial for other in everyone if other.name == person.name]
        assert outcome == (alike if len(alike) > 1 else person.serial)
