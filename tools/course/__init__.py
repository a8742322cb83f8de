"""Making a course: the blank exercises, the hand-out, the quizzes and the marks.

`grading` lists the grader's steps. Its data flows through five folders, and each imports only
from those before it:

    submissions → sandbox → marking → store → export
"""
