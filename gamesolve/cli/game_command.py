"""The command line of every registered command: files in, reports out."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from functools import partial
from typing import Annotated, Any

import typer

from gamesolve.cli.console import complain, progress, style_for, writing
from gamesolve.cli.jobs import each
from gamesolve.cli.options import (
    READING,
    AsJson,
    OutputFile,
    OutputFormat,
    given,
    with_options,
    with_reading_options,
)
from gamesolve.formats.atomic import Discard, Unfinished
from gamesolve.formats.reading import EXTENSIONS, files_read
from gamesolve.model.errors import InputError
from gamesolve.output.rendering import Style
from gamesolve.solvers.command import Command, Parameter
from gamesolve.workflows.batch import Answer, Request, games_in, worse
from gamesolve.workflows.commands import ENUMERATIONS, SHARED_PARAMETERS
from gamesolve.workflows.extra_files import extra_parameters, require_picture, save_extras
from gamesolve.workflows.interrupts import OBSERVER
from gamesolve.workflows.spreading import HERE, Spread

GameFiles = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Game files or .jsonl streams; - is standard input."),
]


def game_command(variants: list[Command]) -> Callable[..., None]:
    """One command for all forms of game. An option that a form lacks is refused for its games."""
    command = variants[0]
    own: dict[str, Parameter] = {}
    for variant in variants:
        own |= {name: p for name, p in variant.parameters.items() if name not in own}
    shared = {n: p for n, p in SHARED_PARAMETERS.items() if n != "tol" or command.tol is not None}
    if command.name not in ENUMERATIONS:
        del shared["checkpoint"]
    extras = extra_parameters(variants)

    @with_reading_options
    @with_options(extras.values(), "Output")
    @with_options(shared.values(), "Run")
    @with_options(own.values())
    def run(
        files: GameFiles,
        json: AsJson = False,
        format: OutputFormat = None,
        output: OutputFile = None,
        **keywords: Any,
    ) -> None:
        reading, paths = given(keywords, READING), given(keywords, extras)
        several = len(files) > 1 or _is_stream(files[0], reading)
        options = given(keywords, shared | own)
        if several and (single := [*paths, *options.keys() & {"checkpoint"}]):
            raise InputError(f"--{single[0]} takes one game at a time", "Give one file")
        if "checkpoint" in options:
            _require_apart(options["checkpoint"], [output, *paths.values()])
        # Workers take a game each, or else parts of the one game.
        spread = Spread(options.pop("jobs", 1), options.pop("cluster", None)) if several else HERE
        inputs = files_read(files, reading)
        request = Request(
            command.name,
            options,
            reading,
            style_for(format, json, output, several),
            partial(save_extras, inputs=inputs, **paths) if paths else None,
            require_picture if "plot" in paths else None,
        )
        answers = each(command.name, request.answer, games_in(files, reading), spread)
        # Nothing else shows that a long batch of quick games is on its way to a file.
        spinner = progress(command.name) if output not in (None, "-") else nullcontext()
        with spinner, closing(answers):
            exit_code = _deliver(answers, request.style, output, inputs)
        raise typer.Exit(exit_code)

    run.__doc__ = command.function.__doc__
    return run


def _require_apart(checkpoint: str, outputs: list[str | None]) -> None:
    if os.path.realpath(checkpoint) in map(os.path.realpath, filter(None, outputs)):
        problem = "the output would overwrite the checkpoint"
        raise InputError(problem, "Name two files", file=checkpoint)


def _is_stream(path: str, reading: dict[str, Any]) -> bool:
    by_extension = EXTENSIONS.get(os.path.splitext(path)[1].lower())
    return bool(reading.get("input_format", by_extension) == "jsonl")


def _deliver(answers: Iterable[Answer], style: Style, output: str | None, inputs: list[str]) -> int:
    """Write each answer as it comes. Returns the worst exit code."""
    exit_code, first, answered = 0, "", False
    with writing(output, inputs) as write:
        try:
            for answer in answers:
                if answer.error:
                    complain(answer.error)
                answered = answered or not answer.error
                exit_code = worse(exit_code, answer.exit_code)
                if answer.text:
                    write(_continuation(first, answer.text, style) if first else answer.text)
                    first = first or answer.text
                if OBSERVER.interrupted:
                    break
        except KeyboardInterrupt:
            exit_code = 130
        if output not in (None, "-") and not answered:
            raise Discard
        if output not in (None, "-") and OBSERVER.interrupted:
            raise Unfinished
    return 130 if OBSERVER.interrupted else exit_code


def _continuation(first: str, text: str, style: Style) -> str:
    """A later answer: after a blank line, or without the CSV header that the first one gave."""
    if style.format == "csv":
        return text.removeprefix(first[: first.index("\n") + 1])
    return text if style.format == "json" else "\n" + text
