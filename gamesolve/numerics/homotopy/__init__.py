"""Following the curve of solutions of n equations in n + 1 unknowns."""
