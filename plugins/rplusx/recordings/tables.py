"""The text files that come with recordings."""

import io
import re
from array import array
from collections.abc import Iterator

import numpy as np

from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.members import Member, open_member

_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
_COMMENT = re.compile(r"(?:^|\s)#(?![A-Z/0]+[!?]|N/A).*")
"""A spreadsheet's error, such as #REF!, is no comment: its row must not vanish."""


def lines(file: Member) -> Iterator[tuple[int, str]]:
    """The lines that say something, with their numbers."""
    try:
        with io.TextIOWrapper(open_member(file), encoding="utf-8-sig") as text:
            for number, line in enumerate(text, 1):
                if said := _COMMENT.sub("", line).replace('"', "").strip(" \t\n,;"):
                    yield number, said
    except UnicodeDecodeError:
        raise InvalidInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def cells(line: str, most: int = 0) -> list[str]:
    """The cells of a line, parted at no more than `most` places if that is given."""
    return _SEPARATOR.split(line, most)


def bad_line(file: Member, number: int, line: str, form: str) -> InvalidInput:
    return InvalidInput(f"Line {number} of {file} is {line[:80]!r}. Write it as `{form}`.")


def read_rows(file: Member, form: str) -> Floats:
    """Rows of as many numbers as `form` has words."""
    width, values = len(form.split()), array("d")
    for number, line in lines(file):
        try:
            row = [float(cell) for cell in cells(line)]
        except ValueError:
            row = []
        if len(row) != width:
            raise bad_line(file, number, line, form)
        values.extend(row)
    return np.array(values).reshape(-1, width)
