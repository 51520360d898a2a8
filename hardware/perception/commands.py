"""`motorium perception tags`."""

from pathlib import Path
from typing import Annotated

from motorium.core import InvalidInput
from motorium.core.commands import Help, Output
from motorium.core.data.files import replacing
from motorium.core.fields import Record
from motorium.core.scene import TAG_IDS

_PAGE, _BORDER, _LABEL = (0.21, 0.279), 0.012, 0.012
"""Metres. The page fits both A4 and US Letter."""
_SMALLEST, _LARGEST = 0.01, 0.14
_INCH = 0.0254


class Sheets(Record):
    file: Path
    pages: int

    def __str__(self) -> str:
        return f"Wrote {self.file}. Print it at 100%, and measure a black square to check its size."


def tags(
    ids: Annotated[list[int], Help("The tags' numbers.")],
    *,
    size: Annotated[float, Help("The side of the black square, in metres.")] = 0.06,
    out: Annotated[Path, Output("tags.pdf"), Help("The PDF to write.")] = Path("tags.pdf"),
) -> Sheets:
    """Write AprilTags (tag36h11) to print."""
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    from motorium.hardware.perception.tags import WITH_MARGIN, picture

    if unknown := [tag for tag in ids if not 0 <= tag < TAG_IDS]:
        raise InvalidInput(f"There is no tag {unknown[0]}. They run from 0 to {TAG_IDS - 1}.")
    if not _SMALLEST <= size <= _LARGEST:
        raise InvalidInput(f"--size is in metres, from {_SMALLEST} to {_LARGEST}, not {size:g}.")
    if out.suffix.lower() != ".pdf":
        raise InvalidInput(f"The tags are a PDF, so give {out.name} the ending .pdf.")
    (width, height), side = _PAGE, WITH_MARGIN * size
    columns, rows = (
        int((length - 2 * _BORDER + _LABEL / 2) // (side + _LABEL)) for length in _PAGE
    )
    pages = [ids[start : start + rows * columns] for start in range(0, len(ids), rows * columns)]
    with replacing(out) as scratch, PdfPages(scratch) as document:
        for page in pages:
            figure = Figure(figsize=(width / _INCH, height / _INCH))
            for index, tag in enumerate(page):
                row, column = divmod(index, columns)
                left = _BORDER + column * (side + _LABEL)
                bottom = height - _BORDER - side - row * (side + _LABEL)
                axes = figure.add_axes((left / width, bottom / height, side / width, side / height))
                axes.imshow(picture(tag), cmap="gray", interpolation="none")
                axes.set(xticks=[], yticks=[])
                axes.set_xlabel(f"{tag}: {1000 * size:g} mm, x →, y ↑", fontsize=6)
                axes.spines[:].set_color("0.8")
            document.savefig(figure)
    return Sheets(file=out, pages=len(pages))
