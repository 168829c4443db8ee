"""Functions named in tables, so that a module is imported only once it is needed."""

from importlib import import_module
from typing import Any


def function_at(package: str, target: str) -> Any:
    """The function that "module:function" names within the package."""
    module, name = target.split(":")
    return getattr(import_module(f"{package}.{module}"), name)
