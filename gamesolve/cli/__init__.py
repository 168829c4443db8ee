"""The command line: thin commands over the workflows."""

from gamesolve.cli.app import main

__all__ = ["main"]
