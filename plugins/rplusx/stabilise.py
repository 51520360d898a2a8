"""Recovers a camera's motion from the static parts of RGB-D frames.

Each frame is registered to a keyframe and never to the frame before, so error does not add up
while the camera stays in one place. Corners give a first guess. Then the surfaces decide, and the
corners hold whatever a flat table leaves free.
"""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, best_turns, inverse, moved

_MOST_KEYFRAMES, _CORNERS, _FEWEST = 12, 200, 8
_ENOUGH_OVERLAP, _LOST = 0.65, 0.3
"""Shares of a frame's points: that lie in a keyframe, and that agree with it."""
_TOLERANCES = (0.04, 0.02, 0.01, 0.006, 0.004, 0.004)
"""Metres at a metre from the camera, for each step. What is further off has moved."""


def _grey(view: View) -> np.ndarray:
    return cv2.pyrDown(cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY))


class _Keyframe:
    def __init__(self, view: View, static: Mask, camera: Floats) -> None:
        self.view, self.camera, self.grey = view, camera, _grey(view)
        solid = cv2.erode((view.depth > 0).view(np.uint8), np.ones((5, 5)))
        smooth = (
            cv2.morphologyEx(view.depth, cv2.MORPH_GRADIENT, np.ones((5, 5))) < 0.04 * view.depth
        )
        self.valid = static & solid.view(bool) & smooth
        across, down = (cv2.Sobel(view.points, -1, *d, ksize=7) for d in ((1, 0), (0, 1)))
        self._slopes = across, down
        found = cv2.goodFeaturesToTrack(
            self.grey, _CORNERS, 0.002, 8, mask=self.valid[::2, ::2].astype(np.uint8)
        )
        self.corners = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self.landmarks = view.points[view.nearest_pixels(2 * self.corners.astype(float))[0]].astype(
            float
        )

    def normals(self, index: tuple[np.ndarray, np.ndarray]) -> Floats:
        normals = np.cross(self._slopes[0][index], self._slopes[1][index])
        return normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)

    def overlap(self, points: Floats) -> float:
        pixels, depths = self.view.project(moved(inverse(self.camera), points))
        return float((self.view.nearest_pixels(pixels)[1] & (depths > 0)).mean())


class Stabiliser:
    """Takes views in their cameras' own frames, and places them in the frame of the first."""

    def __init__(self) -> None:
        self._keyframes: list[_Keyframe] = []
        self._camera, self._step = np.eye(4), np.eye(4)

    def place(self, view: View, static: Mask) -> Floats | None:
        """None if the view shares too little with the keyframes, as after a cut."""
        points, _ = view.sample(max(view.depth.shape) // 56, static)
        if len(points) < 50:
            return None
        if not self._keyframes:
            self._keyframes.append(_Keyframe(view, static, self._camera))
            return self._camera
        guess = self._camera @ self._step
        shares = [key.overlap(moved(guess, points[::8])) for key in self._keyframes]
        # The oldest that will do has the least error of its own.
        key = self._keyframes[int(np.argmax(np.minimum(shares, _ENOUGH_OVERLAP)))]
        relative, agreed = _register(key, view, static, points, inverse(key.camera) @ guess)
        if agreed < _LOST:
            return None
        camera = key.camera @ relative
        self._camera, self._step = camera, inverse(self._camera) @ camera
        if (
            max(key.overlap(moved(camera, points[::8])) for key in self._keyframes)
            < _ENOUGH_OVERLAP
        ):
            self._keyframes = [
                *self._keyframes[1 - _MOST_KEYFRAMES :],
                _Keyframe(view, static, camera),
            ]
        return camera


def _corners(key: _Keyframe, view: View, static: Mask, guess: Floats) -> tuple[Floats, Floats]:
    """Points of the keyframe, and the same points in the view."""
    if len(key.corners) < _FEWEST:
        return np.zeros((0, 3)), np.zeros((0, 3))
    expected = view.project(moved(inverse(guess), key.landmarks))[0]
    expected = (expected.clip(-1e4, 1e4) / 2).astype(np.float32)
    grey, warp = _grey(view), cv2.findHomography(key.corners, expected)[0]
    if warp is None:
        return np.zeros((0, 3)), np.zeros((0, 3))
    # Flow cannot follow a patch that turns or stretches, so the keyframe is warped to suit.
    warped = cv2.warpPerspective(key.grey, warp, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    starts = cv2.perspectiveTransform(key.corners[None], warp)[0]
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        warped,
        grey,
        starts,
        expected,
        winSize=(13, 13),
        maxLevel=3,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    index, inside = view.nearest_pixels(2 * ends)
    good = found.ravel().astype(bool) & inside & static[index] & (view.depth[index] > 0)
    return key.landmarks[good], view.lift(2 * ends[good], view.depth[index][good])


def _consensus(theirs: Floats, ours: Floats, guess: Floats) -> Floats:
    """The placement that most pairs agree on."""
    if len(ours) < _FEWEST:
        return guess
    picks = np.random.default_rng(0).integers(len(ours), size=(40, 4))
    a, b = ours[picks], theirs[picks]
    centres = a.mean(axis=1, keepdims=True), b.mean(axis=1, keepdims=True)
    tries = np.tile(guess, (len(picks) + 1, 1, 1))
    tries[1:, :3, :3] = turns = best_turns(a, b)
    tries[1:, :3, 3] = (centres[1] - centres[0] @ turns.mT)[:, 0]
    errors = np.linalg.norm(ours @ tries[:, :3, :3].mT + tries[:, None, :3, 3] - theirs, axis=2)
    errors /= ours[:, 2].clip(0.7)
    best = errors.clip(0, 0.015).sum(axis=1).argmin()
    return tries[best] if (errors[best] < 0.015).sum() >= _FEWEST else guess


def _register(
    key: _Keyframe, view: View, static: Mask, points: Floats, guess: Floats
) -> tuple[Floats, float]:
    """From the view's frame to the keyframe's, and the share of points that agree with it."""
    theirs, ours = _corners(key, view, static, guess)
    voted = _consensus(theirs, ours, guess)
    # The corners of one moved thing can outvote a plain table's, so the guess is tried as well.
    differs = np.linalg.norm(moved(voted, points[::50]) - moved(guess, points[::50]), axis=1).mean()
    starts = [voted, guess] if differs > _TOLERANCES[1] else [voted]
    fits = (_refined(key, points, theirs, ours, start) for start in starts)
    return max(fits, key=lambda fit: fit[1])


def _refined(
    key: _Keyframe, points: Floats, theirs: Floats, ours: Floats, relative: Floats
) -> tuple[Floats, float]:
    for tolerance in _TOLERANCES:
        placed = moved(relative, points)
        index, inside = key.view.nearest_pixels(key.view.project(placed)[0])
        inside &= key.valid[index]
        index = index[0][inside], index[1][inside]
        pulled = moved(relative, ours)
        at = np.vstack([placed[inside], pulled.repeat(3, axis=0)])
        to = np.vstack([key.view.points[index], theirs.repeat(3, axis=0)])
        normals = np.vstack([key.normals(index), np.tile(np.eye(3), (len(ours), 1))])
        noise = np.square(at[:, 2]).clip(0.5)
        errors = ((to - at) * normals).sum(axis=1)
        surface = np.arange(len(at)) < inside.sum()
        misses = np.where(surface, errors, np.linalg.norm(to - at, axis=1) / 2) / (
            tolerance * noise
        )
        weights = 1 / (noise * (1 + misses**2)) ** 2
        rows = np.hstack([np.cross(at, normals), normals])
        twist = np.linalg.solve(
            rows.T * weights @ rows + 1e-3 * np.eye(6), rows.T @ (weights * errors)
        )
        step = np.eye(4)
        step[:3, :3], step[:3, 3] = Rotation.from_rotvec(twist[:3]).as_matrix(), twist[3:]
        relative = step @ relative
    return relative, float((np.abs(misses[surface]) < 2.5).sum() / len(points))
