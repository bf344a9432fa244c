"""Tells whether an oracle is the one that was interrupted, as far as its code shows."""

import dis
import functools
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

_ASSIGNMENTS = {"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"}


def name_of(oracle: object) -> str:
    while isinstance(oracle, functools.partial):
        oracle = oracle.func
    return str(getattr(oracle, "__name__", type(oracle).__name__))


def identity_of(oracle: object) -> str:
    """The code of the oracle and of the helpers in its module, and the texts and numbers that they refer to.

    What that code assigns, such as a count of calls, is state and is left out. So are lists and dicts, which are as
    often logs and caches as settings.
    """
    codes: list[CodeType] = []
    values: list[tuple[str, object]] = []
    _collect(oracle, codes, values)
    state = {step.argval for code in codes for step in dis.get_instructions(code) if step.opname in _ASSIGNMENTS}
    settings = [(name, value) for name, value in values if name not in state and _is_plain(value)]
    return repr(([_text_of(code) for code in codes], settings))


def _collect(target: Any, codes: list[CodeType], values: list[tuple[str, object]]) -> None:
    if isinstance(target, functools.partial):
        values += [*(("", value) for value in target.args), *target.keywords.items()]
        _collect(target.func, codes, values)
    elif inspect.ismethod(target):
        _collect_object(target.__self__, codes, values)
        values.append(("", target.__name__))
    elif isinstance(target, FunctionType):
        _collect_function(target, codes, values)
    else:
        _collect_object(target, codes, values)
    if hasattr(target, "__dict__") and "__wrapped__" in vars(target):
        _collect(target.__wrapped__, codes, values)


def _collect_object(target: object, codes: list[CodeType], values: list[tuple[str, object]]) -> None:
    values += [("", type(target).__qualname__), *getattr(target, "__dict__", {}).items()]
    for owner in type(target).__mro__[:-1]:
        for name, member in vars(owner).items():
            if not name.startswith("__"):
                values.append((name, member))
            # What a constructor assigns is a setting.
            if isinstance(member, FunctionType) and name not in ("__init__", "__post_init__"):
                _collect_function(member, codes, values)


def _collect_function(function: FunctionType, codes: list[CodeType], values: list[tuple[str, object]]) -> None:
    if function.__code__ in codes:
        return
    own = list(_with_nested(function.__code__))
    codes += own
    names = sorted({name for code in own for name in code.co_names} & function.__globals__.keys())
    referred = [(name, function.__globals__[name]) for name in names] + list(_closure_of(function))
    values += [*referred, ("", function.__defaults__), *(function.__kwdefaults__ or {}).items()]
    for _, value in referred:
        if callable(value) and not inspect.isclass(value) and getattr(value, "__module__", "") == function.__module__:
            _collect(value, codes, values)


def _closure_of(function: FunctionType) -> Iterator[tuple[str, object]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # It is not assigned yet.
            continue


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _text_of(code: CodeType) -> str:
    """The same in every process: no address, line number, or order of a set."""
    constants = [
        sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
        for constant in code.co_consts
        if not isinstance(constant, CodeType)
    ]
    return repr((code.co_code, code.co_names, constants))


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, str | int | float | None)
