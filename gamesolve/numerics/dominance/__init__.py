"""Which rows of a matrix are dominated, with a proof either way.

`rows.Rows` tracks one player's payoffs as columns go; `layers` and `mixtures` decide one row.
"""
