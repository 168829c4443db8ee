"""The options that commands share, and the bridge from declared parameters to typer."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar

import typer

from gamesolve.formats.reading import load
from gamesolve.output.rendering import Format
from gamesolve.solvers.command import Parameter, checked_options, parameters_of

Function = TypeVar("Function", bound=Callable[..., Any])

READING = parameters_of(load)

GameFile = Annotated[
    str, typer.Argument(metavar="GAME", help="A game file, or - for standard input.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel="Output")]
OutputFormat = Annotated[
    Format | None, typer.Option("--format", help="Default: table.", rich_help_panel="Output")
]
OutputFile = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to FILE, whole or not at all.",
        rich_help_panel="Output",
    ),
]
SavedTolerance = Annotated[
    float | None,
    typer.Option(
        "--tol",
        metavar="X",
        help="The tolerance, as a fraction of each player's payoff scale. "
        "Default: the one recorded in the result, or 1e-9.",
    ),
]


def with_options(
    parameters: Iterable[Parameter], panel: str | None = None
) -> Callable[[Function], Function]:
    """Offer `parameters` on a command, which receives them in its `**keywords`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [_for_typer(parameter, panel) for parameter in parameters]
        function.__dict__["__signature__"] = signature.replace(parameters=[*own, *added])
        function.__annotations__.update({p.name: p.annotation for p in added})
        return function

    return decorate


with_reading_options = with_options(READING.values(), "Reading game files")


def given(keywords: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """Those of `keywords` that are among `parameters` and were set, once they are checked."""
    return checked_options({name: keywords[name] for name in parameters}, parameters, "it")


def _for_typer(parameter: Parameter, panel: str | None) -> inspect.Parameter:
    option = parameter.option
    kind = str if parameter.kind is Any else parameter.kind
    declaration = typer.Option(
        *(option.flags or [parameter.flag]),
        help=option.help.replace("[", r"\["),
        metavar=option.metavar,
        rich_help_panel=panel,
        show_default=bool(parameter.default),
    )
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=parameter.default,
        annotation=Annotated[kind | None, declaration],
    )
