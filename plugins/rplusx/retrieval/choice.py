"""From a search to the clips that a robot is to copy. A vision-language model may choose."""

import base64
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from motorium.core import Refused
from motorium.core.data.pictures import decode_picture
from motorium.core.language.chat import Chat, Message
from motorium.plugins.rplusx.clip import Clip
from motorium.plugins.rplusx.library import Library
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.search import Hit, Index
from motorium.plugins.rplusx.retrieval.wording import read

MOST_EXAMPLES = 6

_SHOWN, _ALIKE = 12, 0.8
_ASKING = (
    "Each picture is a numbered clip of a person, as frames from left to right. Which clips show "
    "what a helper should do when told the following? Mind the direction: opening is not closing. "
    "Reply with a JSON list of their numbers, which is [] if none does.\n\n"
)


class Retriever:
    """Follows a library as it grows."""

    def __init__(self, library: Library, vlm: Chat | None = None) -> None:
        self._library, self._vlm = library, vlm
        self._index: Index | None = None

    @property
    def index(self) -> Index:
        clips = self._library.clips()
        if not self._index or clips != self._index.clips:
            self._index = Index(clips)
        return self._index

    def warm_up(self) -> None:
        """Load what the first command would."""
        self.index.search("hand me the thingamajig")
        self.index.search("it is late")

    def search(self, text: str) -> list[Hit]:
        if not self._vlm:
            return self.index.search(text)
        shown = self.index.search(text, strict=False)[:_SHOWN]
        pictures = tuple(_strip(hit.clip, number) for number, hit in enumerate(shown, 1))
        reply = (
            self._vlm.reply([Message(role="user", content=_ASKING + text, jpegs=pictures)])
            if shown
            else "[]"
        )
        if not (lists := re.findall(r"\[[\d,\s]*\]", reply)):
            raise Refused("The vision-language model did not answer with a list of clips.")
        chosen = set(re.findall(r"\d+", lists[-1]))
        return [
            replace(hit, score=max(hit.score, 0.5))
            for n, hit in enumerate(shown, 1)
            if str(n) in chosen
        ]

    def examples(self, text: str) -> list[Hit]:
        """Clips of one and the same action, best first."""
        hits = self.search(text)
        if len(read(text).effects) > 1 and all(hit.clip.facts.shortfall for hit in hits):
            raise Refused(
                "That is several actions, so the robot stays still. Ask for one at a time."
            )
        if not hits:
            raise Refused(
                f"No clip in the library shows that, so the robot stays still. {self.offer()}"
            )
        if not (usable := [hit for hit in hits if not hit.clip.facts.shortfall]):
            facts = hits[0].clip.facts
            raise Refused(
                "No clip that can be copied shows that, so the robot stays still. "
                f"{facts.video} may show it at {facts.start:.1f} s, but {facts.shortfall}. Film it "
                "with depth, and with thumb and index finger in view."
            )
        groups = [
            [it for it in usable if _same_action(hit.clip, it.clip)][:MOST_EXAMPLES]
            for hit in usable[:20]
        ]
        # A misread clip is mostly alone, so company counts for a little.
        return max(groups, key=lambda group: group[0].score + 0.03 * min(len(group), 3))

    def undoing(self, caption: Caption) -> list[Clip]:
        """Some clips of the opposite action."""
        opposite = caption.opposite()
        hits = (it for it in self.index.everything() if not it.clip.facts.shortfall)
        return [
            it.clip
            for it in hits
            if opposite and it.caption and it.caption.action == opposite.action
        ][:MOST_EXAMPLES]

    def offer(self) -> str:
        counts = Counter(str(hit.caption) for hit in self.index.everything() if hit.caption)
        some = "; ".join(caption for caption, _ in counts.most_common(15))
        return f"Its clips look like: {some}." if some else "Ingest a recording that does."


def _same_action(one: Clip, other: Clip) -> bool:
    def shape(clip: Clip) -> tuple[object, ...]:
        assert clip.facts.contact
        first, arrival, _ = clip.facts.contact
        effects = [it for it in clip.facts.effects if it not in ("pour", "twist")]
        return clip.facts.kind, effects[:1], arrival > first, "place" in clip.looks

    shared: Sequence[str] = [
        role for role in ("thing", "place") if role in one.looks and role in other.looks
    ]
    return shape(one) == shape(other) and all(
        one.looks[it] @ other.looks[it] > _ALIKE for it in shared
    )


def _strip(clip: Clip, number: int) -> str:
    strip = np.hstack([decode_picture(it, str(clip.path)) for it in clip.stills().files])
    cv2.rectangle(strip, (0, 0), (70, 48), (255, 255, 255), cv2.FILLED)
    cv2.putText(strip, str(number), (8, 38), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (0, 0, 0), 3)
    return base64.b64encode(cv2.imencode(".jpg", strip[..., ::-1])[1].tobytes()).decode()
