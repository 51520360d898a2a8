import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motorium.core import Unavailable
from motorium.core.vision import clouds
from motorium.core.vision.clouds import View, inverse, moved, placement
from motorium.hardware.sim.home import hand
from motorium.hardware.sim.home.filming import takes
from motorium.hardware.sim.home.skills import SKILLS
from motorium.plugins.rplusx.footage import steadied
from motorium.plugins.rplusx.hands import gripper, weights
from motorium.plugins.rplusx.hands.detector import Detector
from motorium.plugins.rplusx.hands.tracking import Moment, Tracker
from motorium.plugins.rplusx.recordings import open_recording
from motorium.plugins.rplusx.stabilise import Stabiliser
from motorium.plugins.rplusx.vision import dino, siglip

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def take():
    made = next(takes([SKILLS["lid_on_pot"]], 1, "first", 2))
    return made, [made.frame(time) for time in np.arange(*made.spans[0], 0.1)]


@pytest.fixture(scope="module")
def moments(take):
    return max((it.moments for it in Tracker(Detector()).stretches(take[1])), key=len)


@pytest.mark.parametrize("poses", ["recorded", "recovered"])
def test_the_pinch_is_followed_in_a_steady_level_frame(take, moments, poses):
    given = moments
    if poses == "recovered":
        given = [Moment(it.frame.model_copy(update={"pose": None}), it.hands) for it in moments]
    (footage,) = steadied(given, level=True)
    truth = {it.frame.time: placement(it.frame.pose) for it in moments}
    to_room = [truth[t] @ inverse(it) for t, it in zip(footage.times, footage.cameras, strict=True)]
    middle = np.array([[0.45, 0, 0]])
    assert np.ptp([moved(it, middle)[0] for it in to_room], axis=0).max() < 0.008
    assert to_room[0][2] == pytest.approx([0, 0, 1, 0], abs=0.01)
    track = max(footage.tracks, key=lambda it: it.seen.sum())
    found = moved(to_room[0], gripper.working_point(track.joints, "grasp"))
    errors = np.linalg.norm(found - take[0].working_point(footage.times), axis=1)
    assert track.seen.mean() > 0.7 and np.median(errors[track.seen]) < 0.012


@given(seeds, st.sampled_from(["grasp", "press", "push"]), st.floats(0.01, 0.07))
def test_a_hand_becomes_the_same_gripper_however_it_is_held(seed, shape, gap):
    turn, local = Rotation.random(rng=seed), hand.joints(shape, gap)
    joints = np.tile(turn.apply(local) + 0.3, (8, 1, 1))
    point, axes = hand.working_frame(shape, local)
    assert gripper.kind_of(joints) == shape
    assert gripper.working_point(joints, shape)[0] == pytest.approx(turn.apply(point) + 0.3)
    approach = gripper.orientation(joints, shape, slice(2, 6))[3].apply([0, 0, 1])
    assert approach == pytest.approx(turn.apply(axes[:, 2]), abs=1e-4)
    assert gripper.opening(joints, shape)[0] == pytest.approx(
        gap / 0.085 * (shape == "grasp"), abs=0.01
    )


def test_a_pour_is_kept_and_a_detector_s_flip_is_not():
    local = hand.joints("grasp", 0.05)
    poured = np.array([Rotation.from_euler("x", a).apply(local) for a in np.linspace(0, 1.8, 20)])
    turns = gripper.orientation(poured, "grasp", slice(0, 20))
    assert (turns[-1] * turns[0].inv()).magnitude() == pytest.approx(1.8, abs=0.25)
    flipped = poured[[0] * 14 + [-1] * 6]
    turns = gripper.orientation(flipped, "grasp", slice(0, 20))
    assert (turns[-1] * turns[0].inv()).magnitude() < 1e-6


@given(seeds)
def test_points_and_pixels_convert_both_ways(seed):
    random = np.random.default_rng(seed)
    camera = placement(np.append(random.normal(size=3), Rotation.random(rng=seed).as_quat()))
    depth = np.full((12, 16), random.uniform(0.3, 2), np.float32)
    view = View(np.zeros((12, 16, 3), np.uint8), depth, np.array([20, 22, 7.5, 5.0]), camera)
    pixels, depths = view.project(view.points[[3, 9], [4, 15]].astype(float))
    assert pixels == pytest.approx(np.array([[4, 3], [15, 9]]), abs=1e-3)
    assert depths == pytest.approx(depth[0, 0], abs=1e-4)
    points, shift = random.normal(size=(6, 3)), random.normal(size=3)
    turned = Rotation.from_euler("z", random.uniform(-3, 3)).apply(points) + shift
    assert moved(clouds.level_fit(points, turned), points) == pytest.approx(turned)
    flat = points * [1, 1, 0]
    assert clouds.within_outline(np.array([flat.mean(0), [99, 0, 0]]), flat).tolist() == [
        True,
        False,
    ]


def test_real_frames_are_placed_near_their_published_poses(published):
    frames = list(open_recording(published / "videos/rgbd_7scenes").frames(10))[:10]
    stabiliser = Stabiliser()
    for frame in frames:
        found = stabiliser.place(View.of(frame), frame.depth >= 0)
        truth = inverse(placement(frames[0].pose)) @ placement(frame.pose)
        assert np.linalg.norm(found[:3, 3] - truth[:3, 3]) < 0.025
    assert np.linalg.norm(truth[:3, 3]) > 0.1
    assert (
        stabiliser.place(
            View.of(frame.model_copy(update={"depth": 0 * frame.depth})), frame.depth >= 0
        )
        is None
    )


def test_the_networks_agree_with_their_makers(take):
    import transformers

    picture = np.ascontiguousarray(take[1][0].rgb[128:352, 208:432])
    pixels = torch.from_numpy(picture).permute(2, 0, 1)[None] / 255
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]

    def theirs(model):
        name, _, revision = model.partition("@")
        return transformers.AutoModel.from_pretrained(name, revision=revision)

    def likeness(ours, reference):
        return torch.cosine_similarity(torch.from_numpy(ours), reference).min()

    with torch.no_grad():
        (ours,) = dino.dino().describe([(picture, np.ones((16, 16), bool))])
        assert likeness(ours, theirs(dino.MODEL)((pixels - mean) / spread)[0][0, 1:]) > 0.97
        ids = siglip.text_tower()._tokenizer.encode("a red apple", add_special_tokens=False).ids
        both = theirs(siglip.MODEL)(torch.tensor([ids + [1] * (64 - len(ids))]), 2 * pixels - 1)
    assert likeness(siglip.picture_tower()([picture]), both.image_embeds) > 0.99
    assert likeness(siglip.text_tower()(["A red apple!"]), both.text_embeds) > 0.99


def test_a_download_that_fails_its_checksum_is_not_kept(tmp_path, monkeypatch):
    import io
    import zipfile

    import httpx

    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for model in weights.CHECKSUMS:
            wheel.writestr(f"mediapipe/modules/{model}/{model}_full.tflite", "not the model")
    reply = httpx.Response(200, content=packed.getvalue(), request=httpx.Request("GET", "/"))
    monkeypatch.setattr(httpx, "get", lambda *_, **__: reply)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(Unavailable, match="checksum"):
        weights.weights("hand_landmark")
    assert not list(tmp_path.rglob("*.tflite"))
