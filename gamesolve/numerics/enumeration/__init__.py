"""Every completely labelled pair of vertices of two best-response polytopes.

For positive m x n payoff matrices A and B, the polytopes are

    side 0:  x >= 0, s = 1 - B'x >= 0        side 1:  y >= 0, r = 1 - Ay >= 0

Label k is an action, the first player's first. It names one variable on each side: (x, s)[k] and
(r, y)[k]. A pair of points other than the origins is an equilibrium, once each is scaled to sum
to 1, if every label's variable is zero on at least one side. Sets of labels are bit masks.
"""
