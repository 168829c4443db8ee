"""End a computation from any depth, where it has no partial answer to return."""

from gamesolve.numerics.arrays import Stop


class Stopped(Exception):
    """A limit on time or work, or Ctrl-C, came before the computation was done."""


def poll(stop: Stop) -> None:
    if stop():
        raise Stopped
