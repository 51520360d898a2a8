"""Motion files, as people record and save them."""

from motorium.core.data.motions.reading import Reading, Recordings, read_motions

__all__ = ["Reading", "Recordings", "read_motions"]
