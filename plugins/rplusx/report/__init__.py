"""The report: one HTML page that needs no other file."""

import base64
from pathlib import Path

import cv2
import jinja2

from motorium.core.data.episodes import Pixels
from motorium.plugins.rplusx.report import drawing
from motorium.plugins.rplusx.thinking import Thinking

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
)


def _address(picture: Pixels) -> str:
    file = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return f"data:image/jpeg;base64,{base64.b64encode(file.tobytes()).decode()}"


def page(command: str, thinking: Thinking) -> str:
    match, clips = thinking.match, []
    keypoints = (
        dict(zip(match.used, (it.keypoints for it in match.examples), strict=True)) if match else {}
    )
    for index, hit in enumerate(thinking.hits):
        stills, facts = hit.clip.stills(), hit.clip.facts
        clouds = {}
        if facts.contact:
            clouds = drawing.clouds(stills, hit.clip.demonstration(), keypoints.get(index))
        clips.append(
            {
                "hit": hit,
                "facts": facts,
                "unused": bool(match) and index not in keypoints,
                "frames": list(map(_address, drawing.frames(stills))),
                "clouds": {title: _address(picture) for title, picture in clouds.items()},
            }
        )
    live = {title: _address(picture) for title, picture in drawing.live(thinking).items()}
    return _PAGES.get_template("page.html").render(
        command=command, clips=clips, live=live, thinking=thinking
    )
