"""The package works away from the checkout. Its dependencies come from this environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT


def run(*arguments, **settings):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stderr
    return done


def pip(*arguments):
    run(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index")


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for folder in ("gamesolve", "games"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, copy)
    return copy


def as_wheel(source):
    pip("wheel", source, "--wheel-dir", source.parent)
    return next(source.parent.glob("*.whl"))


def as_git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


def install(requirement, folder):
    """A function that runs Python with the installed package first on its path."""
    pip("install", requirement, "--target", folder / "site", "--no-compile")
    environment = os.environ | {
        "PYTHONPATH": str(folder / "site"),
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
    environment.pop("NUMBA_CACHE_DIR", None)

    def python(*arguments, stdin=None):
        return run(sys.executable, *arguments, cwd=folder, env=environment, input=stdin)

    assert python("-c", "import gamesolve; print(gamesolve.__file__)").stdout.startswith(
        str(folder / "site")
    )
    return python


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_installed_command_solves_a_bundled_game(package, source, tmp_path):
    python = install(package(source), tmp_path)
    game = python("site/bin/gamesolve", "games", "rps").stdout
    result = json.loads(python("site/bin/gamesolve", "nash", "-", "--json", stdin=game).stdout)
    assert result["equilibria"][0]["exact"]["strategies"] == [["1/3"] * 3] * 2
    assert json.loads(python("site/bin/gamesolve", "schema", "game").stdout)["$schema"]


def test_a_read_only_install_compiles_once_and_says_so(source, tmp_path):
    python = install(as_wheel(source), tmp_path)
    # Permissions do not bind the root user, but a file in the cache folder's place does.
    for package in (tmp_path / "site").rglob("__init__.py"):
        shutil.rmtree(package.with_name("__pycache__"), ignore_errors=True)
        package.with_name("__pycache__").touch()
    program = """
import logging, numpy
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.pivoting import pivot
logging.basicConfig(level="INFO")
Kernel(pivot).for_work(1e9)(numpy.ones((1, 2)), 0, 0)
"""
    first, second = (python("-c", program).stderr for _ in range(2))
    assert "Compiling" in first
    assert second == ""
