"""MuJoCo models: read from files, and built from an Embodiment and a Scene."""

import logging

import mujoco

if mujoco.get_mju_user_warning() is None:
    # Left alone, MuJoCo prints its warnings and writes MUJOCO_LOG.TXT into the working folder.
    mujoco.set_mju_user_warning(logging.getLogger("mujoco").info)
