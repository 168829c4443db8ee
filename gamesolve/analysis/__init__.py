"""Facts about a game that need no solver."""
