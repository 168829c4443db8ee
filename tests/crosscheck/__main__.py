"""Run the long comparisons with independent answers: `python -m tests.crosscheck [NAME...]`."""

import sys
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))

for name in sys.argv[1:] or NAMES:
    print(f"{name}...", flush=True)
    import_module(f"tests.crosscheck.{name}").main()
print("All agree.")
