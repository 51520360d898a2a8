"""Films a rendered person doing one more skill, to add to a library: film_a_skill.py FOLDER."""

import sys
from pathlib import Path

from motorium.hardware.sim.home.filming import film
from motorium.hardware.sim.home.skills import put

MUG_ON_BOOK = put("put the mug on the book", "mug", "book")

if __name__ == "__main__":
    film(Path(sys.argv[1]), [MUG_ON_BOOK], rounds=4, seed=13)
