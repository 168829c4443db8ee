"""Learning rules, and the loops in which learners meet each other or a sequence of losses."""
