"""Why a try at an errand came to nothing."""

from enum import Enum


class Hurdle(Enum):
    """In the order in which a try meets them."""

    PLACE = "there is no free place there; it may be shut, taken or off the table"
    SIZE = "no part of it fits the hand"
    GRASP = "the hand cannot get at it; it may be out of reach, shut in or in a keep-out volume"
    WAY = "the place is out of reach, or has too little room"
    BARRED = "the way leads through a keep-out volume"
    COLLISION = "the arm would hit something"
    FORCE = "it would take too much force; it may be too heavy, or blocked"
    UPSET = "it would knock something else over or aside"
    GRIP = "it would slip from the hand, or not end up as asked"


class Failed(Exception):
    def __init__(self, hurdle: Hurdle) -> None:
        super().__init__(hurdle.value)
        self.hurdle = hurdle
