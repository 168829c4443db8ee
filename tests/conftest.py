import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support import GAMES

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A scratch folder, made current, that holds a copy of games/."""
    shutil.copytree(GAMES, tmp_path / "games")
    monkeypatch.chdir(tmp_path)
    return tmp_path
