"""7-Scenes folders."""

from itertools import pairwise

import cv2
import numpy as np

from motorium.plugins.rplusx.recordings import open_recording
from tests.plugins.rplusx.recordings.reading import turn_of


def test_published_depth_and_poses_predict_how_corners_move(published):
    """Without registration to the colour camera, the miss is 7.5 pixels."""
    frames, misses = open_recording(published / "videos/rgbd_7scenes").frames(2), []
    for first, second in pairwise(frames):
        before, after = (cv2.cvtColor(f.rgb, cv2.COLOR_RGB2GRAY) for f in (first, second))
        corners = cv2.goodFeaturesToTrack(before, 200, 0.01, 10)[:, 0]
        moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None, maxLevel=4)
        depth = first.depth[tuple(corners.astype(int).T[::-1])][:, None]
        focal, centre = np.split(first.intrinsics, 2)
        points = np.hstack([(corners - centre) / focal * depth, depth])
        world = first.pose[:3] + turn_of(first).apply(points)
        points = turn_of(second).inv().apply(world - second.pose[:3])
        miss = np.linalg.norm(points[:, :2] / points[:, 2:] * focal + centre - moved, axis=1)
        misses.append(np.median(miss[(found * depth)[:, 0] > 0]))
    assert np.median(misses) < 4
