"""MuJoCo's C functions, callable from numba without a trip through Python."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import mujoco
import numba
from llvmlite import binding
from numba.types import ExternalFunction, float64, int32, uintp, void

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_OPTIONS = {
    # Reordering sums allows vector instructions; NaN must still compare as NaN.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: FunctionT) -> FunctionT:
    """Compile once and keep the result on disk.

    numba's cache watches only the kernel's own file, so kernels call none in another file.
    """
    return cast(FunctionT, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def helper(function: FunctionT) -> FunctionT:
    """For a function that only kernels call. With no way in from Python, it compiles sooner."""
    return cast(FunctionT, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def _library() -> Path:
    folder = Path(mujoco.__file__).parent
    return next(path for name in ("libmujoco.*", "mujoco.dll") for path in folder.glob(name))


binding.load_library_permanently(str(_library()))

_POINTER = uintp
_ON_STATE = void(_POINTER, _POINTER)

mj_step = ExternalFunction("mj_step", _ON_STATE)
mj_kinematics = ExternalFunction("mj_kinematics", _ON_STATE)
mj_comPos = ExternalFunction("mj_comPos", _ON_STATE)
mj_jacSite = ExternalFunction("mj_jacSite", void(*[_POINTER] * 4, int32))
mj_jacSubtreeCom = ExternalFunction("mj_jacSubtreeCom", void(*[_POINTER] * 3, int32))
mj_differentiatePos = ExternalFunction(
    "mj_differentiatePos", void(_POINTER, _POINTER, float64, _POINTER, _POINTER)
)
mjd_inverseFD = ExternalFunction(
    "mjd_inverseFD", void(_POINTER, _POINTER, float64, int32, *[_POINTER] * 7)
)
mjd_quatIntegrate = ExternalFunction("mjd_quatIntegrate", void(_POINTER, float64, *[_POINTER] * 3))
mju_cholFactor = ExternalFunction("mju_cholFactor", int32(_POINTER, int32, float64))
mju_cholSolve = ExternalFunction("mju_cholSolve", void(*[_POINTER] * 3, int32))
mju_boxQP = ExternalFunction("mju_boxQP", int32(*[_POINTER] * 5, int32, _POINTER, _POINTER))
mj_forward = ExternalFunction("mj_forward", _ON_STATE)
mj_comVel = ExternalFunction("mj_comVel", _ON_STATE)
mj_rne = ExternalFunction("mj_rne", void(_POINTER, _POINTER, int32, _POINTER))
mj_integratePos = ExternalFunction("mj_integratePos", void(*[_POINTER] * 3, float64))
mju_mat2Quat = ExternalFunction("mju_mat2Quat", void(_POINTER, _POINTER))
mju_subQuat = ExternalFunction("mju_subQuat", void(*[_POINTER] * 3))
