"""Runs reward code by walking its syntax tree. Nothing is ever passed to `exec` or `eval`.

The language is a sliver of Python: calls from a list, numbers, strings, tuples, arithmetic,
variables, and `for` over a tuple or a range.
"""

import ast
import inspect
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from motorium.core import Refused

MAX_OPERATIONS = 20_000

_NO_OP_IMPORTS = ("import math", "import numpy", "import numpy as np", "from math import pi")
_MATH_MODULES = ("math", "np", "numpy")
_CONSTANTS = {"pi": math.pi}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "deg2rad": math.radians,
    "radians": math.radians,
    "rad2deg": math.degrees,
    "degrees": math.degrees,
    "sin": math.sin,
    "cos": math.cos,
    "sqrt": math.sqrt,
    "abs": math.fabs,
}
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def interpret(code: str, calls: Mapping[str, Callable[..., None]]) -> None:
    """Make the code's calls, or refuse it with the line and the reason."""
    interpreter = _Interpreter(calls)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = ast.parse(code)
        interpreter.run(program.body)
    except SyntaxError as error:
        raise Refused(f"Reward code, line {error.lineno or 1}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise Refused("The reward code is nested too deeply.") from None
    except (ValueError, ArithmeticError) as error:
        raise Refused(f"Reward code, line {interpreter.line}: {error}.") from None


class _Interpreter:
    def __init__(self, calls: Mapping[str, Callable[..., None]]) -> None:
        self._calls = calls
        self._variables: dict[str, Any] = {}
        self._operations = 0
        self.line = 1

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.line = statement.lineno
            self._count()
            match statement:
                case ast.Expr(ast.Call() as call):
                    self._call(call)
                case ast.Assign([target], value):
                    self._assign(target, self._value(value))
                case ast.AugAssign(target, sign, value):
                    self._assign(target, self._value(ast.BinOp(target, sign, value)))
                case ast.For(target, series, body, []):
                    for item in self._series(series):
                        self._assign(target, item)
                        self.run(body)
                case ast.Import() | ast.ImportFrom() if ast.unparse(statement) in _NO_OP_IMPORTS:
                    pass
                case ast.Pass() | ast.Expr(ast.Constant(str())):
                    pass
                case _:
                    raise self._not_allowed(statement)

    def _count(self) -> None:
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise ValueError(f"it takes more than {MAX_OPERATIONS} operations")

    def _not_allowed(self, node: ast.AST) -> ValueError:
        text = ast.unparse(node).partition("\n")[0][:60]
        return ValueError(f"`{text}` is not allowed. The calls are {', '.join(self._calls)}")

    def _call(self, call: ast.Call) -> None:
        name = call.func.id if isinstance(call.func, ast.Name) else ""
        if name not in self._calls:
            raise self._not_allowed(call)
        arguments = [self._value(argument) for argument in call.args]
        named = {keyword.arg or "**": self._value(keyword.value) for keyword in call.keywords}
        if len(named) < len(call.keywords):
            raise ValueError(f"{name} is given an argument twice")
        try:
            inspect.signature(self._calls[name]).bind(*arguments, **named)
        except TypeError as error:
            raise ValueError(f"{name}: {error}") from None
        self._calls[name](*arguments, **named)

    def _assign(self, target: ast.expr, value: Any) -> None:
        self._count()
        match target:
            case ast.Name(name) if name not in (*self._calls, *_MATH_MODULES, *_FUNCTIONS):
                self._variables[name] = value
            case ast.Tuple(parts) if isinstance(value, tuple) and len(value) == len(parts):
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case _:
                raise ValueError(f"cannot assign to `{ast.unparse(target)[:60]}`")

    def _series(self, node: ast.expr) -> Any:
        match node:
            case ast.Call(ast.Name("range"), arguments, []) if 1 <= len(arguments) <= 3:
                numbers = [self._number(argument) for argument in arguments]
                if not all(number.is_integer() for number in numbers):
                    raise ValueError("range takes whole numbers")
                return map(float, range(*map(int, numbers)))
        series = self._value(node)
        if not isinstance(series, tuple):
            raise ValueError("a loop must run over a tuple, a list or a range")
        return series

    def _number(self, node: ast.expr) -> float:
        value = self._value(node)
        if not isinstance(value, float):
            raise ValueError(f"`{ast.unparse(node)[:60]}` is not a number")
        return value

    def _value(self, node: ast.expr) -> Any:
        self._count()
        match node:
            case ast.Constant(None | bool() | str() as value):
                return value
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Tuple(items) | ast.List(items):
                return tuple(self._value(item) for item in items)
            case ast.Name(name) if name in self._variables:
                return self._variables[name]
            case ast.Name() | ast.Attribute() if _math_name(node) in _CONSTANTS:
                return _CONSTANTS[_math_name(node)]
            case ast.Name(name):
                raise ValueError(f"{name} is not defined")
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._number(operand))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._number(left), self._number(right))
            case ast.Call(function, [ast.List() | ast.Tuple() as items], []) if (
                _math_name(function) == "array"
            ):
                return self._value(items)
            case ast.Call(function, [argument], []) if _math_name(function) in _FUNCTIONS:
                return _FUNCTIONS[_math_name(function)](self._number(argument))
        raise self._not_allowed(node)


def _math_name(node: ast.expr) -> str:
    """`pi` for `pi`, `np.pi` or `math.pi`. It is only a spelling: no attribute is looked up."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(module), name) if module in _MATH_MODULES:
            return name
    return ""
