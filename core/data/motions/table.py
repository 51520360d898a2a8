"""Splits a text file into a header and rows of numbers, however it was saved."""

import csv
import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from motorium.core.data.motions.columns import UNITS, Column, column
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats

EXAMPLE = "t,x,y,z,qw,qx,qy,qz"

TUM = ("timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw")
_DELIMITERS = (",", ";", "\t", "|", " ")
_HEADER_WITHIN, _LONGEST_LINE = 60, 20_000
_WORDS = dict.fromkeys(["", "na", "n/a", "#n/a", "null", "none", "-"], math.nan)
_WORDS |= {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_GROUPED = {
    ",": re.compile(r"\s*-?[1-9]\d{0,2}(\.\d{3})+(,\d*)?\s*"),
    ".": re.compile(r"-?[1-9]\d{0,2}(([\s']\d{3})+(\.\d*)?|(,\d{3})+\.\d*)"),
}
"""By decimal mark, a number whose thousands are marked beyond doubt."""
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)")


@dataclass(frozen=True)
class Table:
    source: str
    headings: list[str]
    columns: list[Column | None]
    rows: list[list[str]]
    lines: NDArray[np.int64]
    decimal_commas: bool
    has_header: bool

    def is_clock(self, index: int) -> bool:
        return ":" in self.rows[0][index]

    def numbers(self, index: int) -> Floats:
        cells = [row[index] for row in self.rows]
        if self.decimal_commas and all("." not in c or _GROUPED[","].fullmatch(c) for c in cells):
            cells = [cell.replace(".", "") for cell in cells]
        if self.decimal_commas:
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            return np.array(cells, float)
        except ValueError:
            return np.array([self._number(cell, row, index) for row, cell in enumerate(cells)])

    def _number(self, cell: str, row: int, index: int) -> float:
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if _GROUPED["."].fullmatch(text):
            return float(re.sub(r"[,\s']", "", text))
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        if clock := _CLOCK.fullmatch(text):
            return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3])
        try:
            return moment(text) if ":" in text else float(text)
        except ValueError:
            raise InvalidInput(
                f"In {self.source}, line {self.lines[row]} has {cell[:40]!r} under "
                f"{self.headings[index]!r}, where a plain number belongs."
            ) from None


def moment(text: str) -> float:
    """The seconds of an ISO 8601 time."""
    read = datetime.fromisoformat(text)
    return read.replace(tzinfo=read.tzinfo or UTC).timestamp()


def read_table(text: str, source: str) -> Table:
    lines = text.splitlines()
    if not text.strip():
        raise InvalidInput(f"{source} is empty. A motion needs the header {EXAMPLE} and poses.")
    if max(map(len, lines)) > _LONGEST_LINE:
        raise InvalidInput(f"{source} has a line of over {_LONGEST_LINE} characters.")
    start, delimiter, headings = _header(lines, source)
    body = ["" if line.lstrip()[:1] == "#" else line for line in lines[start:]]
    rows = [
        (start + n, cells) for n, cells in _rows(body, delimiter, source) if "".join(cells).strip()
    ]
    units = [cell.strip(" ()[]").lower() for cell in rows[0][1]] if rows else []
    if UNITS.intersection(units) and set(units) <= {*UNITS, "", "-", "1"}:
        headings = [
            f"{h} [{u}]" for h, u in zip(headings, units + [""] * len(headings), strict=False)
        ]
        del rows[0]
    if not rows:
        raise InvalidInput(f"{source} has a header and no poses. A motion needs two or more.")
    columns = [column(heading) for heading in headings]
    needed = max(index for index, each in enumerate(columns) if each) + 1
    for number, cells in rows:
        if len(cells) < needed or "".join(cells[len(headings) :]).strip():
            raise InvalidInput(
                f"In {source}, line {number} has {len(cells)} values, and the header has "
                f"{len(headings)}. Complete the line or delete it."
            )
    used = "".join(cells[i] for _, cells in rows[:200] for i, each in enumerate(columns) if each)
    numbers, cells_of_rows = np.array([n for n, _ in rows]), [cells for _, cells in rows]
    return Table(
        source,
        headings,
        columns,
        cells_of_rows,
        numbers,
        used.count(",") > used.count("."),
        start > 0,
    )


def _rows(lines: list[str], delimiter: str, source: str) -> list[tuple[int, list[str]]]:
    """Each row's cells, after the number of its last line."""
    if delimiter == " ":
        return list(enumerate((re.sub(r"\s+(?=[(\[])", "", line).split() for line in lines), 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error:
        raise InvalidInput(f"{source} has a quotation mark that is never closed.") from None


def _header(lines: list[str], source: str) -> tuple[int, str, list[str]]:
    """How many lines come before the poses, what parts their cells, and the headings."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            ((_, cells),) = _rows([line.lstrip("#% ")], delimiter, source)
            headings = [cell.strip() for cell in cells]
            if line.startswith("%time,"):  # As `rostopic echo -p` writes it.
                headings[0] = "time [ns]"
            if {"x", "y", "z"} <= {each.meaning for each in map(column, headings) if each}:
                following = next((row for row in lines[index + 1 :] if row[:1] not in "#"), line)
                loose = line.startswith("#") and delimiter not in following
                return index + 1, " " if loose else delimiter, headings
    first = next((line for line in lines if line.strip()[:1] not in "#"), "")
    if re.fullmatch(r"\s*([-+.\deE]+(\s+|$)){8}", first[:400]):
        return 0, " ", list(TUM)
    raise InvalidInput(
        f"{source} has no header that names x, y and z, so its units and quaternion order are "
        f"unknown. Add a first line, or reword it, to name the columns in order: {EXAMPLE}."
    )
