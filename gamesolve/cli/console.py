"""Standard output for results; standard error for errors, notices and progress."""

import io
import logging
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from gamesolve.formats.atomic import atomic_writer
from gamesolve.formats.reading import holds_game
from gamesolve.model.errors import InputError
from gamesolve.output.rendering import Format, Style
from gamesolve.output.text import printable
from gamesolve.workflows.interrupts import OBSERVER

_QUIET_SECONDS = 1.0
_status: list[str] = []  # the spinner's text, while there is one


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("gamesolve")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)


def notify(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    notify(f"error: {message}")


def style_for(format: Format | None, json: bool, output: str | None, stream: bool = False) -> Style:
    """The format that was asked for, or else the one that the output file's name implies."""
    by_suffix: dict[str, Format] = {
        ".json": "json",
        ".jsonl": "json",
        ".csv": "csv",
        ".md": "markdown",
    }
    suffix = os.path.splitext(output or "")[1].lower()
    on_terminal = output is None and sys.stdout.isatty()
    return Style(
        format="json" if json else format or by_suffix.get(suffix, "table"),
        stream=stream or suffix == ".jsonl",
        width=shutil.get_terminal_size().columns if on_terminal else 80,
        terminal=on_terminal,
        bold=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
    )


@contextmanager
def writing(output: str | None, inputs: Iterable[str]) -> Iterator[Callable[[str], object]]:
    """A function that writes a report to the output file, or at once to standard output.

    If the reader of a pipe leaves, the block ends early and quietly.
    """
    with _destination(output, inputs) as write:
        # As in `nash -o games/*.yaml`, where the name of the output was forgotten.
        if output and holds_game(output):
            problem = "the output would overwrite a game"
            raise InputError(problem, "Name another file, or delete this one first", file=output)
        yield write


def write_games(output: str | None, inputs: Iterable[str], parts: Iterable[str | bytes]) -> None:
    with _destination(output, inputs) as write:
        for part in parts:
            write(part)


@contextmanager
def _destination(
    output: str | None, inputs: Iterable[str]
) -> Iterator[Callable[[str | bytes], object]]:
    with suppress(BrokenPipeError):
        if output is None or output == "-":
            yield _print_now
        else:
            with atomic_writer(output, inputs) as stream:
                yield lambda part: stream.write(part.encode() if isinstance(part, str) else part)


def _print_now(part: str | bytes) -> None:
    if sys.stdout.isatty() and isinstance(part, bytes):
        raise InputError("this format is not text", "Name an output file")
    try:
        if isinstance(part, str):
            sys.stdout.write(part)
        else:
            sys.stdout.buffer.write(part)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes standard output again as it exits, which would fail loudly.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        problem = f"cannot write to standard output ({error.strerror})"
        raise InputError(problem, "Send it elsewhere") from None


@contextmanager
def progress(title: str) -> Iterator[None]:
    """On a terminal, a spinner with the solver's latest word, once work outlasts a second.

    Inside another `progress`, it retitles that one's spinner.
    """
    if not sys.stderr.isatty():
        yield
        return
    nested, _status[:] = bool(_status), [title]
    OBSERVER.on_progress = lambda message: _status.__setitem__(slice(1), [f"{title}: {message}"])
    if nested:
        yield
        return
    finished = threading.Event()

    def spin() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not finished.is_set():
                status.update(Text(printable(_status[0]), no_wrap=True))
                finished.wait(0.1)

    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    try:
        yield
    finally:
        finished.set()
        spinner.join()
        _status.clear()
