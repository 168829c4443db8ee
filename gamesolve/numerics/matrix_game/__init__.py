"""Optimal strategies of a matrix game, whose rows maximise and whose columns minimise.

`floating.solve_float_game` and `exact.solve_integer_game` take arrays, and `small.solve_small_game`
is for kernels. All three start from a proposed basis if given one. `certify.make_exact` turns a
solution in floats into an exact one.
"""
