"""Markov chains, decision processes and games, on flat arrays."""
