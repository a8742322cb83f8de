"""Class lists: who is in the class, who sent what, and the file of marks to upload.

`reading` is the way in. `moodle`, `canvas`, `blackboard`, `brightspace` and `plain` each find
their `layout` in a table, with the help of `headings`, and `columns` chooses where the marks
go. `members` are known by the keys of `folding`, and `matching` ties senders to them. `marks`
scales and writes a mark, and `corrections` says when Moodle would skip one. `belonging` refuses
another assignment's worksheet.
"""

from tools.course.classlist.belonging import Download
from tools.course.classlist.class_list import ClassList
from tools.course.classlist.matching import Doubt
from tools.course.classlist.members import Member
from tools.course.classlist.reading import read_class_list

__all__ = ["ClassList", "Doubt", "Download", "Member", "read_class_list"]
