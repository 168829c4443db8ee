"""Cost curves, shortest paths, convex flows, and a search over how many take each route."""
