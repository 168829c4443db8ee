"""Run one plain function as Python for small work and through Numba for large work.

A kernel must give bit-identical results either way (so no fastmath), because the way it runs
depends on what the process has done before. Exact numbers use `Kernel.interpreted`.
"""

import logging
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

# Work counts inner-loop steps. One takes about 150 ns interpreted and 1 ns compiled.
WORK_WORTH_IMPORTING_NUMBA = 2_000_000
WORK_WORTH_LOADING_A_KERNEL = 100_000
INTERPRETED_SLICE = 200_000
COMPILED_SLICE = 40_000_000


class Kernel(Generic[P, R]):
    """Decorates a function over arrays. The plain functions that it calls are compiled with it."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        self.compiled: Callable[P, R] | None = None
        self._interpreted_work = 0.0

    def for_work(self, work: float) -> Callable[P, R]:
        """The faster way to do `work` steps, counting those this process has interpreted."""
        if self.compiled is None:
            self._interpreted_work += work
            imported = "numba" in sys.modules
            worthwhile = WORK_WORTH_LOADING_A_KERNEL if imported else WORK_WORTH_IMPORTING_NUMBA
            if self._interpreted_work < worthwhile:
                return self.interpreted
            self.compiled = _compile(self.interpreted)
        return self.compiled

    def steps_per_call(self, work_per_step: float) -> int:
        """How many steps fit in one call that returns soon enough for deadlines and Ctrl-C."""
        allowance = INTERPRETED_SLICE if self.compiled is None else COMPILED_SLICE
        return max(1, int(allowance / work_per_step))


def _compile(function: Any) -> Any:
    import numba

    helpers: dict[Any, Any] = {}
    linked = _link(function, helpers)
    # Numba watches only the kernel's own file, so its helpers' files go into the cache's name.
    sources = sorted({helper.__code__.co_filename for helper in helpers})
    linked.__qualname__ += f"_{zlib.crc32(b''.join(Path(s).read_bytes() for s in sources)):x}"
    try:
        dispatcher = numba.njit(linked, cache=True, error_model="numpy")
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        dispatcher = numba.njit(linked, error_model="numpy")

    def first_call(*arguments: Any) -> Any:
        if dispatcher.overloads:
            return dispatcher(*arguments)
        with numba.core.event.install_listener("numba:compile", _compile_notice()):
            return dispatcher(*arguments)

    return first_call


def _link(function: Any, helpers: dict[Any, Any]) -> Any:
    """A copy of `function` whose calls to plain functions go to their compiled forms."""
    import numba

    scope = dict(function.__globals__)
    for name in function.__code__.co_names:
        helper = scope.get(name)
        if isinstance(helper, Kernel):
            helper = helper.interpreted
        if isinstance(helper, FunctionType):
            if helper not in helpers:
                helpers[helper] = numba.njit(
                    _link(helper, helpers),
                    error_model="numpy",
                    no_cpython_wrapper=True,
                    no_cfunc_wrapper=True,
                )
            scope[name] = helpers[helper]
    return FunctionType(function.__code__, scope, function.__name__, function.__defaults__)


def _compile_notice() -> Any:
    from numba.core.event import Listener

    class CompileNotice(Listener):  # type: ignore[misc]
        given = False

        def on_start(self, event: Any) -> None:
            if not self.given:
                self.given = True
                logging.getLogger("gamesolve").info(
                    "Compiling a fast kernel. This takes a few seconds; later runs use the cache."
                )

        def on_end(self, event: Any) -> None:
            pass

    return CompileNotice()
