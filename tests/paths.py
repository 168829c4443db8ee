"""Where the tests and the benchmarks find their files."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
GAMES = ROOT / "games"
DATA = ROOT.parent / "shared" / "data"
