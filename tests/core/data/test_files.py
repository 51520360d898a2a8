import pytest

from motorium.core import InvalidInput, Scene
from motorium.core.data.files import read_yaml, replacing


def test_yaml_saved_on_windows_is_read(tmp_path):
    path = tmp_path / "scène.yaml"
    path.write_bytes(b"\xef\xbb\xbfversion: 1\r\nfloor:\r\n  friction: 0.5\r\n")
    assert read_yaml(Scene, path).floor.friction == 0.5


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("floor: {}\nfloor: {}", "appears twice on line 2"),
        ("a: &x [1]\nb: *x", "aliases"),
        ("flor: {}", "flor"),
        ("version: 2", "version 2"),
        ("floor: " + "[" * 5000, "nested too deeply"),
        ("just words", "key: value"),
    ],
    ids=range(6),
)
def test_bad_yaml_names_the_cause(tmp_path, text, complaint):
    (tmp_path / "scene.yaml").write_text(text)
    with pytest.raises(InvalidInput, match=complaint):
        read_yaml(Scene, tmp_path / "scene.yaml")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "trace.jsonl"
    path.write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as scratch:
        scratch.write_text("new")
        raise RuntimeError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
