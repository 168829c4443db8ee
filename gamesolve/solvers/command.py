"""The registration of a command, and the options that its function declares."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.options import Option
from gamesolve.model.report import Report
from gamesolve.model.targets import function_at


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Any  # bool, int, float, str, list[str], a Literal, or Any
    default: Any
    option: Option

    @property
    def flag(self) -> str:
        return (self.option.flags or (f"--{self.name.replace('_', '-')}",))[0]

    def check(self, value: Any) -> None:
        """Refuse a value that the option does not take."""
        if get_origin(self.kind) is Literal and value not in get_args(self.kind):
            raise InputError(
                f"{self.flag} cannot be '{value}'", suggestion(str(value), get_args(self.kind))
            )
        if self.kind not in (int, float):
            return
        if (
            not hasattr(value, "__index__" if self.kind is int else "__float__")
            or value - value != 0
        ):
            wanted = "a whole number" if self.kind is int else "a finite number"
            raise InputError(f"{self.flag} cannot be {value!r}", f"Give {wanted}")
        option = self.option
        if option.at_least is not None and value < option.at_least:
            raise InputError(f"{self.flag} cannot be {value}", f"Give {option.at_least} or more")
        if option.above is not None and value <= option.above:
            raise InputError(f"{self.flag} cannot be {value}", f"Give more than {option.above}")
        if option.at_most is not None and value > option.at_most:
            raise InputError(f"{self.flag} cannot be {value}", f"Give at most {option.at_most}")


@dataclass(frozen=True)
class Command:
    """A function `(game, run, *, options...) -> Report`, imported only when it is used.

    Its docstring is its help: a summary line, any detail, and examples that start with "$ ".
    """

    name: str
    target: str  # "module:function", below the package
    group: str  # the question that it answers, as a heading in --help
    tol: float | None = 1e-9  # the default; None where the command has no tolerance
    form: str = "normal"  # another form of game may register the same name
    extras: tuple[str, ...] = ()  # the options of `save_extras` that it offers, such as "history"

    @cached_property
    def function(self) -> Callable[..., Report]:
        function: Callable[..., Report] = function_at("gamesolve", self.target)
        return function

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.function)


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The keyword parameters that are annotated with an Option."""
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        kind, *marks = get_args(parameter.annotation) or (None,)
        if marks and isinstance(marks[0], Option):
            if get_origin(kind) in (Union, UnionType):
                kind = next(member for member in get_args(kind) if member is not NoneType)
            found[name] = Parameter(name, kind, parameter.default, marks[0])
    return found


def checked_options(
    options: Mapping[str, Any], known: Mapping[str, Parameter], owner: str
) -> dict[str, Any]:
    """The options that are not at their default, once all are found to be known and valid."""
    chosen = {}
    for name, value in options.items():
        if name not in known:
            raise InputError(f"{owner} has no option '{name}'", suggestion(name, known))
        default = known[name].default
        if value is not None:
            known[name].check(value)
            if default is None or value != default:
                chosen[name] = value
    return chosen
