"""Everyday kinds of thing. Sentence vectors put a pear as near an apple as a tap is to a faucet."""

from pathlib import Path

KINDS = [
    tuple(name.strip() for name in kind.split(","))
    for line in (Path(__file__).parent / "kinds.txt").read_text().splitlines()
    if not line.startswith("#")
    for kind in line.split("|")
]
"""Each kind's own name, and then whatever else it may be called."""
