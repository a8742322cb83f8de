"""The chapters' computed paragraphs, whose conclusions follow their numbers."""

__all__ = ["finding", "say"]


class Prose(str):
    """Text that a notebook shows as Markdown."""

    def __repr__(self) -> str:
        return "<A computed paragraph>"

    def _repr_markdown_(self) -> str:
        return str(self)


def say(*parts: str) -> Prose:
    """Join pieces of Markdown for a notebook to show.

    Parameters
    ----------
    *parts : str
        The pieces. An empty one begins a new paragraph.

    Returns
    -------
    str
        Text that a notebook shows as Markdown, if it ends a cell.

    Examples
    --------
    >>> from foldwise.prose import say
    >>> print(say(f"The mean is {1 / 3:.2f}.", "That is low."))
    The mean is 0.33.
    That is low.
    """
    return Prose("\n".join(part.strip() for part in parts))


def finding(holds: object, text: str) -> str:
    """Return a conclusion if its condition holds, and otherwise withdraw it.

    Parameters
    ----------
    holds : bool
        Whether the numbers support the conclusion.
    text : str
        The conclusion, in Markdown.

    Returns
    -------
    str
        `text` itself, or a notice followed by `text` struck out.

    Examples
    --------
    >>> from foldwise.prose import finding
    >>> print(finding(0.71 > 0.9, "The promise is kept."))
    **This run does not show what the book found here:** <del>The promise is kept.</del>
    """
    if holds:
        return text
    one_line = " ".join(text.split())
    return f"**This run does not show what the book found here:** <del>{one_line}</del>"
