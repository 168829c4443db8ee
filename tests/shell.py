"""Run the command line, in this process for speed or as a process of its own."""

import contextlib
import io
import shlex
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from gamesolve.cli import main

BIN = Path(sys.executable).parent


@dataclass
class Outcome:
    code: int
    out: str
    err: str


def cli(*arguments, stdin=""):
    """`gamesolve ARGUMENTS...` in this process."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    handler, code = signal.getsignal(signal.SIGINT), 0
    with (
        mock.patch.object(sys, "argv", ["gamesolve", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8")),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as leaving:
            code = leaving.code or 0
        finally:
            signal.signal(signal.SIGINT, handler)
    return Outcome(
        code,
        out.buffer.getvalue().decode(errors="replace"),
        without_compile_notice(err.buffer.getvalue().decode()),
    )


def shell(line):
    """A line of shell, in the current folder. A plain `gamesolve` command stays in this process."""
    if (
        line.startswith("gamesolve ")
        and not set(line) & set("|<>*$&")
        and "; " not in _unquoted(line)
    ):
        return cli(*shlex.split(line)[1:])
    run = subprocess.run(
        ["bash", "-c", f'PATH="{BIN}:$PATH"; {line}'], capture_output=True, text=True
    )
    return Outcome(run.returncode, run.stdout, without_compile_notice(run.stderr))


def _unquoted(line):
    return " ".join(word for word in shlex.split(line, posix=False) if word[0] not in "'\"") + " "


def without_compile_notice(text):
    return "".join(line for line in text.splitlines(True) if not line.startswith("Compiling "))
