"""Stand-ins for the learning platforms: what each exports, downloads and takes from an upload.

Each of `PLATFORMS` has the same three methods. The importers follow the platforms' rules, share
no code with the grader, and fail an assertion where the platform would refuse the file.
"""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

TITLE = "Week 3"
NOON = datetime(2026, 4, 1, 12, 0, 30)


def letters(serial: int) -> str:
    """A to Z, and then AA."""
    rounds, place = divmod(serial, 26)
    return (letters(rounds - 1) if rounds else "") + chr(ord("A") + place)


@dataclass(frozen=True)
class Person:
    """Every id follows from `serial`."""

    serial: int
    first: str
    last: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def number(self) -> str:
        return f"00{260101 + self.serial}"

    @property
    def username(self) -> str:
        return f"stu{letters(self.serial).lower()}26"

    @property
    def email(self) -> str:
        return f"{self.username}@uni.example"

    @property
    def platform_id(self) -> int:
        return 13391 + self.serial

    @property
    def participant(self) -> int:
        return 4021 + self.serial


def people(count: int) -> list[Person]:
    """Student A, Student B and so on."""
    return [Person(serial, "Student", letters(serial)) for serial in range(count)]


People = Sequence[Person]
Rows = list[list[str]]
Gradebook = dict[tuple[str, Person], float]  # by an assignment's id and a student


def to_csv(rows: Rows, encoding: str = "utf-8", **dialect) -> bytes:
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def from_csv(data: bytes, encoding: str = "utf-8-sig", delimiter: str = ",") -> Rows:
    text = io.StringIO(data.decode(encoding), newline="")
    return list(csv.reader(text, delimiter=delimiter, strict=True))


@dataclass(frozen=True)
class Platform(ABC):
    title: str = TITLE
    maximum: float = 100
    delimiter: str = ","

    name = ""
    filename = "class.csv"
    encoding = "utf-8-sig"
    quoting = csv.QUOTE_MINIMAL

    @abstractmethod
    def rows(self, everyone: People) -> Rows:
        """The cells of the export."""

    @abstractmethod
    def path(self, person: Person, file: str = "work.ipynb") -> str:
        """Where a student's file is in the download."""

    @abstractmethod
    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        """The marks that the upload gives for this assignment."""

    def export(self, everyone: People) -> bytes:
        rows = self.rows(everyone)
        return to_csv(rows, self.encoding, delimiter=self.delimiter, quoting=self.quoting)


@dataclass(frozen=True)
class Group:
    name: str
    id: int


@dataclass(frozen=True)
class Grade:
    mark: float
    modified: datetime


@dataclass(frozen=True)
class Moodle(Platform):
    """After mod/assign: gradingtable.php, classes/downloader.php and feedback/offline."""

    german: bool = False
    blind: bool = False
    groups: Mapping[Person, Group] = field(default_factory=dict)
    drafts: People = ()
    grades: Mapping[Person, Grade] = field(default_factory=dict)
    sent: Mapping[Person, datetime] = field(default_factory=dict)
    extensions: Mapping[Person, datetime] = field(default_factory=dict)
    comments: Mapping[Person, str] = field(default_factory=dict)
    absent: People = ()  # They have handed nothing in.
    # Participant numbers are the rows of one table for the whole site, so no two assignments
    # share one. Another assignment has its own here. A group keeps its number.
    numbers: Mapping[Person, int] = field(default_factory=dict)

    name = "Moodle"
    time_format = "%A, %d %B %Y, %I:%M %p"

    def say(self, english: str, german: str) -> str:
        return german if self.german else english

    def participant(self, person: Person) -> int:
        return self.numbers.get(person, person.participant)

    def rows(self, everyone: People) -> Rows:
        cells = [self._cells(person) for person in everyone]
        header = list(self._cells(Person(0, "", "")))
        return [header, *(list(row.values()) for row in cells)]

    def _cells(self, person: Person) -> dict[str, str]:
        say = self.say
        cells = {say("Identifier", "ID"): f"{self._hidden_user}{self.participant(person)}"}
        if not self.blind:
            cells[say("Full name", "Vollständiger Name")] = person.name
            cells[say("ID number", "ID-Nummer")] = person.number
            cells[say("Email address", "E-Mail-Adresse")] = person.email
        cells["Status"] = say("Submitted for grading", "Zur Bewertung abgegeben")
        if person in self.drafts:
            cells["Status"] = say("Draft (not submitted) - Graded", "Entwurf (nicht abgegeben)")
        if person in self.extensions:
            granted = say("Extension granted until", "Verlängertes Abgabeende bis")
            cells["Status"] += f" - {granted}: {self._time(self.extensions[person])}"
        if self.groups:
            cells[say("Group", "Gruppe")] = self._group_name(person)
        grade = self.grades.get(person)
        submitted = say("Last modified (submission)", "Zuletzt geändert (Abgabe)")
        sent = self._time(self.sent.get(person, datetime(2026, 3, 29, 12, 5)))
        return cells | {
            say("Grade", "Bewertung"): self._number(grade.mark) if grade else "",
            say("Maximum grade", "Bestwertung"): self._number(self.maximum),
            say("Grade can be changed", "Bewertung kann geändert werden"): say("Yes", "Ja"),
            submitted: "-" if person in self.absent else sent,
            self._last_modified: self._time(grade.modified) if grade else "-",
            say("Feedback comments", "Feedback als Kommentar"): self.comments.get(person, ""),
        }

    @property
    def _hidden_user(self) -> str:
        return self.say("Participant ", "Teilnehmer/in")

    @property
    def _last_modified(self) -> str:
        return self.say("Last modified (grade)", "Zuletzt geändert (Bewertung)")

    def _group_name(self, person: Person) -> str:
        group = self.groups.get(person)
        return group.name if group else self.say("Default group", "Standardgruppe")

    def _number(self, number: float) -> str:
        return f"{number:.2f}".replace(".", self.say(".", ","))

    def _time(self, time: datetime) -> str:
        if self.german:
            return time.strftime("Mittwoch, %d. %B %Y, %H:%M").replace("March", "März")
        return time.strftime(self.time_format)

    def path(self, person: Person, file: str = "work.ipynb") -> str:
        if person in self.groups:
            prefix = f"{self._group_name(person).replace('_', ' ')}_{self.groups[person].id}"
        elif self.groups:
            prefix = self._group_name(person)
        else:
            name = self._hidden_user.strip() if self.blind else person.name
            prefix = f"{name}_{self.participant(person)}"
        folder = re.sub(r"""[&<>"`|':\\/]""", "", prefix)
        return f"{folder}_assignsubmission_file/{file}"

    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        header, *rows = from_csv(upload, delimiter=self.delimiter)
        known = {str(self.participant(person)): person for person in everyone}
        marks = {}
        for row in rows:
            cells = dict(zip(header, row, strict=True))
            person = known.get(cells[self.say("Identifier", "ID")][len(self._hidden_user) :])
            mark = self._unformat_float(cells[self.say("Grade", "Bewertung")])
            # PHP takes 0.0 for false, as it does an empty cell's null.
            if not (person and mark and 0 <= mark <= self.maximum):
                continue
            if not self._is_stale(person, cells[self._last_modified]):
                marks[person] = round(mark, 5)
        return marks

    def after(self, upload: bytes, everyone: People, at: datetime = NOON) -> "Moodle":
        """The assignment once the upload has been imported."""
        grades = dict(self.grades)
        for person, mark in self.imported(upload, everyone).items():
            if person not in grades or grades[person].mark != mark:
                grades[person] = Grade(mark, at)
        return replace(self, grades=grades)

    def _unformat_float(self, text: str) -> float:
        """PHP reads a number as far as it can, so that 7,5 is 7 in English."""
        number = re.match(r"-?\d*\.?\d+", text.replace(self.say(".", ","), "."))
        return float(number[0]) if number else 0.0

    def _is_stale(self, person: Person, last_modified: str) -> bool:
        if person not in self.grades:
            return False
        try:
            shown = datetime.strptime(last_modified, self.time_format)
        except ValueError:
            # For a dash, or a date that is not English, strtotime gives false: the year 1970.
            return True
        return self.grades[person].modified > shown + timedelta(seconds=60)


@dataclass(frozen=True)
class Canvas(Platform):
    """After lib/gradebook_exporter.rb and lib/gradebook_importer.rb."""

    split_names: bool = False

    name = "Canvas"

    def rows(self, everyone: People) -> Rows:
        def name(last: str, first: str) -> list[str]:
            return [last, first] if self.split_names else [f"{last}, {first}"]

        def shown(*numbers: float) -> list[str]:
            return [f"{n:.2f}".replace(".", ".,"[self.delimiter == ";"]) for n in numbers]

        who = ["LastName", "FirstName"] if self.split_names else ["Student"]
        who += ["ID", "SIS User ID", "SIS Login ID", "Section"]
        gap = [""] * len(who)
        totals = ["Assignments Current Score", "Current Score", "Final Score"]
        students = [
            [*name(p.last, p.first), str(p.platform_id), p.number, p.username] for p in everyone
        ]
        students.append([*name("Student", "Test"), "99001", "", "3f" * 20])
        return [
            [*who, "Quiz 1 (5501)", f"{self.title} (5502)", *totals],
            [*gap, "", "Manual Posting", "", "", ""],
            ["    Points Possible", *gap[1:], *shown(5, self.maximum), *["(read only)"] * 3],
            *([*row, "Group 1", *shown(4.5), "", *shown(90, 90, 4.29)] for row in students),
        ]

    def path(self, person: Person, file: str = "work.ipynb") -> str:
        name = re.sub(r"\W", "", person.last + person.first).lower()
        return f"{name}_{person.platform_id}_{567890 + person.serial}_{file}"

    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        gradebook = self.applied(upload, everyone, {})
        return {person: mark for (item, person), mark in gradebook.items() if item == "5502"}

    def applied(self, upload: bytes, everyone: People, before: Gradebook) -> Gradebook:
        """Every cell in the upload replaces what Canvas holds, and an empty one clears it."""
        assert self.delimiter in ",;"
        header, *rows = from_csv(upload, delimiter=self.delimiter)
        key = 2 if header[:2] == ["LastName", "FirstName"] else 1
        assert key == 2 or "Student" in header[0]
        assert header[key : key + 4] == ["ID", "SIS User ID", "SIS Login ID", "Section"]
        items = [re.fullmatch(r".* \((\d+)\)", heading) for heading in header]
        known = {str(person.platform_id): person for person in everyone}
        gradebook = dict(before)
        for row in rows:
            if "Points Possible" in row[0] or row[key] not in known:
                continue
            for item, text in zip(items, row, strict=True):
                if item and text in ("", "EX", "N/A"):
                    gradebook.pop((item[1], known[row[key]]), None)
                elif item:
                    gradebook[item[1], known[row[key]]] = self._number(text)
        return gradebook

    def _number(self, text: str) -> float:
        """The last point or comma is the decimal one."""
        *whole, last = re.split("[.,]", text)
        return float(f"{''.join(whole)}.{last}" if whole else last)


@dataclass(frozen=True)
class Blackboard(Platform):
    """After Blackboard's help on working offline. With tabs, it is the UTF-16 ".xls"."""

    spanish: bool = False

    name = "Blackboard"
    quoting = csv.QUOTE_ALL

    @property
    def filename(self) -> str:
        return "class.xls" if self.delimiter == "\t" else "class.csv"

    @property
    def encoding(self) -> str:
        return "utf-16" if self.delimiter == "\t" else "utf-8-sig"

    def rows(self, everyone: People) -> Rows:
        words = "Last Name,First Name,Username,Student ID,Last Access,Availability"
        points, up_to, score = "Total Pts", "up to", "Score"
        if self.spanish:
            words = (
                "Apellidos,Nombre,Nombre de usuario,ID de estudiante,Último acceso,"
                "Disponibilidad"
            )
            points, up_to, score = "Puntos totales", "hasta", "Puntuación"
        items = [
            f"Coursework [{points}: {up_to} {self.maximum + 5:,g} {score}] |7700",
            f"Quiz 1 [{points}: 5 {score}] |7701",
            f"{self.title} [{points}: {self.maximum:,g} {score}] |7702",
        ]
        students = [[p.last, p.first, p.username, p.number] for p in everyone]
        students.append(["Lecturer_PreviewUser", "The", "lecturer_previewuser", ""])
        rest = ["2026-03-29 12:05:00", "Yes", "4.50", "4.50", "Needs Grading"]
        return [words.split(",") + items, *(row + rest for row in students)]

    def path(self, person: Person, file: str = "work.ipynb") -> str:
        return f"{self.title}_{person.username}_attempt_2026-03-29-12-05-00_{file}"

    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        assert self.delimiter in ",\t"
        header, *rows = from_csv(upload, self.encoding, self.delimiter)
        key = header.index("Nombre de usuario" if self.spanish else "Username")
        (column,) = (at for at, text in enumerate(header) if text.endswith("|7702"))
        if self.delimiter == ",":
            for line in upload.decode(self.encoding).splitlines():
                assert re.fullmatch(r'("[^"]*")+(,("[^"]*")+)*', line)
        known = {person.username: person for person in everyone}
        marked = (row for row in rows if row[column] not in ("", "Needs Grading"))
        return {known[row[key]]: float(row[column]) for row in marked}


@dataclass(frozen=True)
class Brightspace(Platform):
    """After D2L's help on importing grades."""

    name = "Brightspace"

    def rows(self, everyone: People) -> Rows:
        header = [
            *("OrgDefinedId", "Username", "Last Name", "First Name", "Email"),
            "Quiz 1 Points Grade <Numeric MaxPoints:5 Weight:10 Category:Quizzes>",
            f"{self.title} Points Grade <Numeric MaxPoints:{self.maximum:g} Weight:20>",
            f"{self.title} Scheme Symbol",
            *("Calculated Final Grade Numerator", "Calculated Final Grade Denominator"),
            "End-of-Line Indicator",
        ]
        rest = ["4.5", "", "", "4.5", "5", "#"]
        return [header] + [
            [f"#{p.number}", f"#{p.username}", p.last, p.first, p.email, *rest]
            for p in everyone
        ]

    def path(self, person: Person, file: str = "work.ipynb") -> str:
        return f"{person.platform_id}-80551 - {person.name} - Mar 29, 2026 1205 PM/{file}"

    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        assert self.delimiter in ",\t"
        header, *rows = from_csv(upload, delimiter=self.delimiter)
        assert (header[0], header[-1]) == ("OrgDefinedId", "End-of-Line Indicator")
        assert all(row[-1] == "#" and len(row) == len(header) for row in rows)
        column = [text.split(" <")[0] for text in header].index(f"{self.title} Points Grade")
        known = {person.number: person for person in everyone}
        return {
            known[row[0].removeprefix("#")]: min(float(row[column]), self.maximum)
            for row in rows
            if row[column]
        }


@dataclass(frozen=True)
class Plain(Platform):
    """It states no maximum, so the grader must be given `maximum` to scale to it."""

    name = "plain"
    encoding = "utf-8"

    def rows(self, everyone: People) -> Rows:
        header = ["Student number", "Name", "Email"]
        return [header, *([p.number, p.name, p.email] for p in everyone)]

    def path(self, person: Person, file: str = "work.ipynb") -> str:
        return f"{person.number}/{file}"

    def imported(self, upload: bytes, everyone: People) -> dict[Person, float]:
        _, *rows = from_csv(upload, delimiter=self.delimiter)
        known = {person.number: person for person in everyone}
        return {known[row[0]]: float(row[3].replace(",", ".")) for row in rows if row[3]}


PLATFORMS: dict[str, Platform] = {
    "moodle": Moodle(),
    "moodle-blind": Moodle(blind=True),
    "moodle-german": Moodle(german=True),
    "moodle-german-blind": Moodle(german=True, blind=True),
    "canvas": Canvas(),
    "canvas-semicolons": Canvas(delimiter=";"),
    "canvas-split-names": Canvas(split_names=True),
    "blackboard": Blackboard(),
    "blackboard-xls": Blackboard(delimiter="\t"),
    "blackboard-spanish": Blackboard(spanish=True),
    "brightspace": Brightspace(),
    "plain": Plain(),
}
