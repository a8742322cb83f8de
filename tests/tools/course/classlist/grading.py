"""The grader's part between a download and an upload, with the totals given."""

from pathlib import PurePosixPath

from tools.course.submissions.names import senders


def matches(class_list, paths):
    sent = senders(map(PurePosixPath, paths), ["03-repetition-spread"])
    found = class_list.match(sender.student for sender in sent.values())
    return [found[sent[PurePosixPath(path)].student] for path in paths]


def matched_marks(class_list, platform, totals):
    """`totals` are out of 8, by the person who handed in."""
    found = matches(class_list, [platform.path(person) for person in totals])
    return {
        member: (total, 8)
        for members, total in zip(found, totals.values(), strict=True)
        for member in members
    }
