from typing import Any


class WinnowError(Exception):
    """A failure, with Winnow's one line on its cause and remedy."""


class UsageError(WinnowError, ValueError):
    """A wrong predicate, column, key or option."""


class TableChangedError(WinnowError):
    """A file changed under a snapshot, or under a result that had begun. A new query sees the new files."""


class WinnowWarning(UserWarning):
    """Something that did not change the answer, such as a damaged index file."""


def error_of(status: int, answer: dict[str, Any]) -> WinnowError:
    if answer.get("table_changed"):
        return TableChangedError(answer["error"])
    return (UsageError if status in (400, 404, 413) else WinnowError)(answer["error"])
