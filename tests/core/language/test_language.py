import threading
import traceback

import numpy as np
import pytest

from motorium.core import Unavailable
from motorium.core.language import endpoint
from motorium.core.language.chat import Chat, ChatSettings, CutShort, Message
from motorium.core.language.encoder import TextEncoder, text_encoder
from motorium.core.language.endpoint import KEY_VARIABLE

QUESTION = [Message(role="user", content="What is the capital of France? Answer in one word.")]


def test_a_rewording_is_nearer_than_another_request():
    said = ("pick up the red can", "grab the red tin", "open the left drawer")
    first, same, other = map(text_encoder().sentence, said)
    assert np.linalg.norm(first) == pytest.approx(1)
    assert first @ same > first @ other + 0.2


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(Unavailable, match=r"lacks tokenizer\.json"):
        TextEncoder(str(tmp_path))


def test_only_motoriums_own_key_is_sent(chat_endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another provider's")
    chat = Chat(ChatSettings(model="m", url=chat_endpoint.url))
    chat_endpoint.replies += ["Paris", "Paris"]
    assert chat.reply(QUESTION) == "Paris"
    monkeypatch.setenv(KEY_VARIABLE, "ours")
    chat.reply(QUESTION)
    (path, without, body), (_, keyed, _) = chat_endpoint.requests
    assert (path, body["messages"]) == (
        "/v1/chat/completions",
        [QUESTION[0].model_dump(exclude={"jpegs"})],
    )
    assert ("Authorization" in without, keyed["Authorization"]) == (False, "Bearer ours")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(401, KEY_VARIABLE), (404, "404.*chat.model"), (b"<html>", "not a chat completion")],
)
def test_an_endpoints_fault_is_named(chat_endpoint, reply, cause):
    chat_endpoint.replies.append(reply)
    with pytest.raises(Unavailable, match=cause):
        Chat(ChatSettings(model="m", url=chat_endpoint.url)).reply(QUESTION)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(endpoint.time, "sleep", waited.append)
    return waited


def ask(server, *replies, timeout=60, **how):
    server.replies += replies
    return Chat(ChatSettings(model="m", url=server.url, timeout=timeout)).reply(QUESTION, **how)


def test_a_rate_limit_is_waited_out_for_as_long_as_the_endpoint_says(chat_endpoint, waits):
    limited = [(429, {"Retry-After": "7"}, {}), (503, {"retry-after-ms": "250"}, {})]
    assert ask(chat_endpoint, *limited, "Paris") == "Paris"
    assert waits == [7, 0.25]


def test_a_failing_endpoint_is_asked_three_times_at_growing_intervals(chat_endpoint, waits):
    with pytest.raises(Unavailable, match="500"):
        ask(chat_endpoint, 500, 500, 500, "too late")
    assert len(chat_endpoint.requests) == 3 and waits[0] < waits[1]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((429, {}, {"error": {"code": "insufficient_quota"}}), "out of credit"),
        ((429, {"Retry-After": "3600"}, {}), "in 3600 s"),
        ((429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, {}), "Try again in"),
    ],
)
def test_what_waiting_cannot_mend_fails_at_once(chat_endpoint, waits, reply, cause):
    with pytest.raises(Unavailable, match=cause):
        ask(chat_endpoint, reply)
    assert waits == []


def test_a_silent_endpoint_times_out(chat_endpoint, waits):
    over = threading.Event()
    with pytest.raises(Unavailable, match=r"no answer in 0\.05 s"):
        ask(chat_endpoint, *[lambda: over.wait(5) and ""] * 3, timeout=0.05)
    over.set()


def test_a_model_that_refuses_tuning_is_asked_without(chat_endpoint):
    refusal = (400, {}, {"error": {"param": "max_tokens", "code": "unsupported_parameter"}})
    assert ask(chat_endpoint, refusal, "<think>Not Lyon.</think>Paris") == "Paris"
    assert set(chat_endpoint.requests[1][2]) == {"model", "messages"}


def test_a_reply_that_is_cut_short_is_not_taken_for_whole(chat_endpoint):
    cut = {"choices": [{"message": {"content": "Par"}, "finish_reason": "length"}]}
    with pytest.raises(CutShort):
        ask(chat_endpoint, cut, whole=True)


def test_a_key_that_the_endpoint_echoes_goes_no_further(chat_endpoint, monkeypatch, caplog):
    monkeypatch.setenv(KEY_VARIABLE, "sk-secret")
    caplog.set_level("DEBUG")
    assert "secret" not in ask(chat_endpoint, "Your key is sk-secret.")
    with pytest.raises(Unavailable) as raised:
        ask(chat_endpoint, (401, {}, {"error": {"message": "Wrong key: sk-secret"}}))
    assert "secret" not in "".join(traceback.format_exception(raised.value, limit=0)) + caplog.text


def test_a_local_model_answers_the_same_from_its_cache():
    chat = Chat(ChatSettings(model="HuggingFaceTB/SmolLM2-135M-Instruct"))
    first = chat.reply(QUESTION, max_tokens=12)
    assert "Paris" in first and chat.reply(QUESTION, max_tokens=12) == first
