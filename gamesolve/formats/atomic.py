"""Write a file whole or not at all."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gamesolve.model.errors import InputError

StrPath = str | os.PathLike[str]

_DESCRIPTORS = ("/dev/std", "/dev/fd/", "/proc/")


class Discard(Exception):
    """Raise inside `atomic_writer` to leave the target as it was."""


class Unfinished(Exception):
    """Raise inside `atomic_writer` to keep what was written, but not in place of an older file."""


@contextmanager
def atomic_writer(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once the block ends well. `path` may not be one of `inputs`."""
    target = Path(path)
    if target.exists() and any(_is_same_file(target, source) for source in inputs):
        raise InputError("the output would overwrite an input", "Name another file", file=str(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError("the file is read-only", "Name another file", file=str(path))
    # A device, a named pipe or an open descriptor is written to, never replaced.
    in_place = target.exists() and (not target.is_file() or str(target).startswith(_DESCRIPTORS))
    target = target if in_place else target.resolve()
    draft = target if in_place else target.with_name(f".gamesolve-{os.urandom(6).hex()}.part")
    try:
        with draft.open("ab") as stream:
            try:
                yield stream
            except Unfinished:
                if target.exists() and not in_place:
                    target = target.with_name(f"{target.name}.interrupted")
                    notice = "note: %s is kept, and what was found is in %s."
                    logging.getLogger("gamesolve").warning(notice, path, target.name)
        if not in_place:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except Discard:
        pass
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"cannot write it ({error.strerror})"
        raise InputError(problem, "Name a file in a writable folder", file=str(path)) from None
    finally:
        if not in_place and draft.exists():
            draft.unlink()


def write_atomically(path: StrPath, content: str | bytes, inputs: Iterable[StrPath] = ()) -> None:
    with atomic_writer(path, inputs) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def _is_same_file(target: Path, source: StrPath) -> bool:
    if source == "-":
        return os.path.samestat(target.stat(), os.fstat(0)) and target.is_file()
    return os.path.exists(source) and target.samefile(source)
