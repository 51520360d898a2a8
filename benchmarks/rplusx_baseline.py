"""A language-conditioned policy, trained on a library's clips with their captions as commands.

The command attends to DINO's patches of the first picture, and a small network turns where it
looked into the path. It is given R+X's planner, so that only the learning is compared.
"""

import cv2
import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import nn

from motorium.core.data.pictures import decode_picture
from motorium.core.language.encoder import text_encoder
from motorium.core.vision.clouds import about_vertical, bearing, distances
from motorium.plugins.rplusx.execution.matching import Match
from motorium.plugins.rplusx.execution.planning import Planner
from motorium.plugins.rplusx.execution.surroundings import Surroundings, live_view
from motorium.plugins.rplusx.imitation import ClosedForm, Work
from motorium.plugins.rplusx.imitation.tokens import CARRY, REST
from motorium.plugins.rplusx.paths import GripperPath
from motorium.plugins.rplusx.policy import RPlusX
from motorium.plugins.rplusx.session import RPlusXSession
from motorium.plugins.rplusx.vision.dino import PATCH, dino

ROWS, COLUMNS, LOOKS, STEPS = 24, 32, 4, 1500
PLACES = torch.cartesian_prod(torch.linspace(-1, 1, ROWS), torch.linspace(-1, 1, COLUMNS))


def _patches(picture):
    resized = cv2.resize(picture, (PATCH * COLUMNS, PATCH * ROWS))
    return torch.from_numpy(dino().describe([(resized, np.ones((ROWS, COLUMNS), bool))])[0])


def _words(text):
    return torch.from_numpy(text_encoder().sentence(text))


def _target(shown):
    carry = np.linspace(shown.first, shown.arrival, CARRY, endpoint=False)
    path = shown.path[
        np.append(carry, np.linspace(shown.arrival, shown.last, REST)).round().astype(int)
    ]
    return np.append(10 * path.points, path.turns[0].as_matrix())


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.queries = nn.Linear(384, LOOKS * 384)
        self.head = nn.Sequential(
            nn.Linear(384 + 2 * LOOKS, 256), nn.GELU(), nn.Linear(256, 3 * (CARRY + REST) + 9)
        )

    def forward(self, patches, words):
        attention = (40 * self.queries(words).view(-1, LOOKS, 384) @ patches.mT).softmax(-1)
        return self.head(torch.cat([words, 3 * (attention @ PLACES).flatten(1)], 1))


class Cloned(RPlusX):
    def __init__(self, library):
        super().__init__(library)
        torch.manual_seed(0)
        hits = [hit for hit in self.retriever(library).index.everything() if hit.caption]
        patches = torch.stack(
            [_patches(decode_picture(hit.clip.stills().files[0], "")) for hit in hits]
        )
        words = torch.stack([_words(str(hit.caption)) for hit in hits])
        targets = torch.tensor(
            np.array([_target(hit.clip.demonstration()) for hit in hits])
        ).float()
        self.network = Network()
        optimiser = torch.optim.AdamW(self.network.parameters(), 1e-3, weight_decay=0.1)
        for _ in range(STEPS):
            some = torch.randint(len(hits), (16,))
            optimiser.zero_grad()
            nn.functional.smooth_l1_loss(
                self.network(patches[some], words[some]), targets[some], beta=0.1
            ).backward()
            optimiser.step()

    def open(self, assignment):
        session = _Session(assignment, self.retriever(self._library), ClosedForm())
        session.network = self.network
        return session


class _Session(RPlusXSession):
    """Retrieval tells it only the kind of contact, and whether a thing is carried."""

    def think(self, observation):
        arm, joints, view = self._arm, observation.joint_positions, live_view(observation, None)
        arm.stand(observation)
        with torch.no_grad():
            given = (
                self.network(_patches(view.rgb)[None], _words(self._goal)[None])[0].double().numpy()
            )
        points, turn = given[:-9].reshape(-1, 3) / 10, given[-9:].reshape(3, 3)
        left, _, right = np.linalg.svd(turn)
        turns = Rotation.from_matrix(
            np.tile(left @ right * np.linalg.det(left @ right), (len(points), 1, 1))
        )
        path = GripperPath.of(np.arange(len(points)) / 5, points, turns, np.zeros(len(points)))
        # A clip's frame is on the table under its camera.
        path = path.placed(
            about_vertical(bearing(view.camera[:3, 2]), np.zeros(3), view.camera[:3, 3] * [1, 1, 0])
        )
        here, shown = (
            Surroundings.seen(view, arm, joints, 1),
            self.thinking.hits[0].clip.demonstration(),
        )
        thing = min(
            (body.points for body in here.bodies), key=lambda it: distances(path.points[:1], it)[0]
        )
        match = Match(
            [], [], None, thing, path.points[CARRY:] if shown.place else np.zeros((0, 3)), 0
        )
        return Planner(arm, here, match, joints, {}).plan(
            shown.kind, Work(path, CARRY * shown.carries)
        )
