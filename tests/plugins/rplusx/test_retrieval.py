import json
import shutil
from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorium.core import Refused
from motorium.plugins.rplusx import commands
from motorium.plugins.rplusx.ingest import ingest
from motorium.plugins.rplusx.library import Library
from motorium.plugins.rplusx.retrieval.choice import Retriever
from motorium.plugins.rplusx.retrieval.wording import read


def task_of(filmed, found):
    middle = (found["start"] + found["end"]) / 2
    return next(name for name, shown in filmed[1].items() if shown.start < middle < shown.end)


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("open the drawer", "open_drawer"),
        ("Close the drawer.", "close_drawer"),
        ("could you push the drawer shut?", "close_drawer"),
        ("somebody left the drawer open", "close_drawer"),
        ("I need something from inside the drawer", "open_drawer"),
        ("drop the tea towel into the hamper", "cloth_in_basket"),
        ("that laundry needs collecting", "cloth_in_basket"),
        ("take the apple out of the bowl", "apple_out_of_bowl"),
        ("I NEED LIGHT", "lamp_on"),
        ("switch the lamp on so that I can read", "lamp_on"),
        ("put the apple in the bowl", None),
        ("take the cloth out of the basket", None),
        ("turn off the lamp", None),
        ("it is too bright in here", None),
        ("put the apple in the basket", None),
        ("put the basket in the cloth", None),
        ("open the fridge", None),
        ("peel the apple", None),
        ("open the drawer and turn on the lamp", None),
        ("what time is it?", None),
        ("lights off", None),
        ("I don't need light", None),
        ("juggle", None),
        ("lift the bowl", None),
        ("put the cloth next to the basket", None),
        ("throw the cloth away", None),
        ("I don't want the drawer open", "close_drawer"),
        ("give the drawer a push", "close_drawer"),
        ("the lamp looks nice", None),
        ("thanks for closing the drawer", None),
        ("who ate my apple?", None),
        ("change the bulb in the lamp", None),
        ("clear the plate", None),
    ],
)
def test_a_command_finds_its_clip_and_never_its_opposite(filmed, library, text, task):
    found = []
    with suppress(Refused):
        found = commands.search(text, library=library).model_dump()
    assert [task_of(filmed, it) for it in found if it["executable"]] == [task] * bool(task)


@pytest.mark.parametrize(
    "text",
    [
        "Please don\u2019t open it",
        "leave the drawer open",
        "Stop!",
        "hands off the lid",
        "is the lamp on?",
        "my hand's in the drawer",
        "should I open the drawer?",
        "the drawer should stay open",
        "open the drawer, actually no",
        "if it gets dark turn on the lamp",
    ],
)
def test_what_asks_for_no_action_is_refused(text):
    with pytest.raises(Refused, match="stays still"):
        read(text)


@given(
    st.text(max_size=1200)
    | st.lists(st.sampled_from(["put", "the", "on", "and", ",", "off", "x", "ing"])).map(" ".join)
)
def test_any_text_is_read_or_refused(text):
    with suppress(Refused):
        reading = read(text)
        assert all(word in reading.words for noun in reading.nouns for word in noun)


def test_a_retriever_sees_clips_that_were_made_again(library, tmp_path):
    retriever = Retriever(Library(shutil.copytree(library, tmp_path / "copy")))
    (drawer,), (lamp,) = map(retriever.examples, ("open the drawer", "turn on the lamp"))
    assert retriever.index is retriever.index
    shutil.copyfile(lamp.clip.path, drawer.clip.path)
    assert retriever.search("open the drawer") == []


def test_real_clips_are_found_by_what_is_done_in_them(published, tmp_path):
    ingest([published / "videos" / name for name in ("clip_02.mp4", "clip_15.gif")], tmp_path)
    for text, videos in (
        ("cut a loaf", ["clip_15.gif"]),
        ("fry the vegetables", ["clip_02.mp4"]),
        ("water the plants", []),
    ):
        assert [it.video for it in commands.search(text, library=tmp_path).root] == videos


def test_a_vision_language_model_is_sent_frames_and_chooses(filmed, library, chat_endpoint):
    chat_endpoint.replies += ["Clip [2] shows it.", "[]", "I am not sure."]
    asked = {"library": library, "vlm_url": chat_endpoint.url, "vlm_model": "seer"}
    (found,) = commands.search("open the drawer", **asked).model_dump()
    assert task_of(filmed, found) != "open_drawer"
    *pictures, text = chat_endpoint.requests[0][2]["messages"][0]["content"]
    assert len(pictures) >= 5 and text["text"].endswith("open the drawer")
    assert pictures[0]["image_url"]["url"].startswith("data:image/jpeg;base64,/9j/")
    assert commands.search("open the drawer", **asked).root == []
    with pytest.raises(Refused, match="did not answer with a list"):
        commands.search("open the drawer", **asked)


def test_a_named_library_is_searched_over_http(filmed, library, gateway, motorium):
    assert "chores" in httpx.get(f"{gateway}/v1/artifacts").text
    said = motorium(
        "rplusx", "search", "close the drawer", "--library", "chores", "--server", gateway, "--json"
    )
    found = json.loads(said.stdout)[0]
    assert found.keys() >= {"video", "start", "end", "score"} and found["video"] == "monday"
    assert task_of(filmed, found) == "close_drawer"
    wrong = ("--library", "chores", "--out", "film.mp4", "--server", gateway)
    assert ".html" in motorium("rplusx", "report", "open the drawer", *wrong, code=2).stderr
    asked = {"text": "open the drawer", "library": "chores", "vlm_url": gateway}
    assert httpx.post(f"{gateway}/v1/plugins/rplusx/search", json=asked).status_code == 422
