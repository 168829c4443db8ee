"""The game types, results and the settings of a run."""
