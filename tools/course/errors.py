"""The one error that the course's commands report without a traceback."""


class GradingError(Exception):
    """Something that the instructor must put right. The message says what."""
