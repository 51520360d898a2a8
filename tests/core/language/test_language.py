import numpy as np
import pytest

from motorium.core import Unavailable
from motorium.core.language.chat import Chat, ChatSettings, Message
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
    ("reply", "cause"), [(401, KEY_VARIABLE), (500, "500"), (b"<html>", "not a chat completion")]
)
def test_an_endpoints_fault_is_named(chat_endpoint, reply, cause):
    chat_endpoint.replies.append(reply)
    with pytest.raises(Unavailable, match=cause):
        Chat(ChatSettings(model="m", url=chat_endpoint.url)).reply(QUESTION)


def test_a_local_model_answers():
    chat = Chat(ChatSettings(model="HuggingFaceTB/SmolLM2-135M-Instruct"))
    assert "Paris" in chat.reply(QUESTION, max_tokens=12)
