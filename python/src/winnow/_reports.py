"""What people read: a plan, and the progress of a build."""

import html
import sys
from dataclasses import dataclass
from typing import Any

_COUNTS = ("files", "row_groups", "zones", "rows", "bytes")


@dataclass(frozen=True, repr=False)
class Explanation:
    """What a query would read. `report` is that of `winnow explain --format json`."""

    report: dict[str, Any]

    def _cells(self) -> list[list[str]]:
        heading = ["stage", *(name.replace("_", " ") for name in _COUNTS)]
        return [heading] + [[each["name"], *(f"{each[name]:,}" for name in _COUNTS)] for each in self.report["stages"]]

    def _sentences(self) -> list[str]:
        searched = "{rows_read:,} of {rows:,} rows in {files_read:,} of {files:,} files".format(**self.report)
        summary = f"The query searches {searched}."
        if self.report.get("filter_bytes"):
            summary += f" It reads {self.report['filter_bytes']:,} bytes of the files' own filters to rule rows out."
        return [summary, *self.report["notes"]]

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells]
        return "\n".join([*lines, "", *map(_printable, self._sentences())])

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: list[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        heading, *stages = self._cells()
        rows = "".join(f"<tr>{tagged('td', stage)}</tr>" for stage in stages)
        return f"<table><tr>{tagged('th', heading)}</tr>{rows}</table>{tagged('p', self._sentences())}"


class ProgressLine:
    """One line on standard error, in a terminal or a notebook. It leaves no trace."""

    def __init__(self) -> None:
        self._wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._width = 0

    def __call__(self, step: str, done: int, total: int) -> None:
        share = min(1, done / max(1, total))
        self._show(f"{_printable(step)} [{'#' * int(30 * share):30}] {share:.0%}")

    def close(self) -> None:
        if self._width:
            self._show("")

    def _show(self, text: str) -> None:
        if self._wanted:
            print("\r" + text.ljust(self._width), end="" if text else "\r", file=sys.stderr, flush=True)
            self._width = len(text)


def _printable(text: str) -> str:
    """A column's name comes from a file, and must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
