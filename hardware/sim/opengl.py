"""Starts OpenGL without a display."""

import importlib
import os
import sys

import mujoco

from motorium.core import Unavailable


def gl_context(width: int, height: int) -> "mujoco.GLContext":
    """Chosen here and not at import, so that nothing but pictures needs OpenGL."""
    usual = {"linux": ["egl", "osmesa"], "darwin": ["cgl"]}.get(sys.platform, ["glfw"])
    chosen = os.environ.get("MUJOCO_GL")
    for backend in [chosen] if chosen else usual:
        try:
            context = importlib.import_module(f"mujoco.{backend}").GLContext(width, height)
            context.make_current()
        except Exception as error:  # Each backend has its own ways to fail.
            reason = f"{backend}: {error}"
            os.environ.pop("PYOPENGL_PLATFORM", None)
            for module in [name for name in sys.modules if name.partition(".")[0] == "OpenGL"]:
                del sys.modules[module]  # PyOpenGL binds to one backend when first imported.
        else:
            return context
    raise Unavailable(
        f"Videos and simulated cameras need OpenGL, which did not start ({reason}). On Debian "
        "or Ubuntu, run `sudo apt-get install libegl1 libgl1 libopengl0 libgl1-mesa-dri`."
    )
