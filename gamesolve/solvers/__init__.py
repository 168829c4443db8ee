"""A module per method, in a folder per family. Solvers never print."""
