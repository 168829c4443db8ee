"""Complementary pivoting on the two best-response polyhedra of a bimatrix game."""
