"""Linear programs, in floats and in exact numbers.

A program that fits in memory is a `program.LinearProgram`, for `simplex.maximise_exactly` or
`highs.Model`. A larger one is a `program.ImplicitProgram`, for `generation.maximise_in_floats`
and then `certificate.prove_optimum`.
"""
