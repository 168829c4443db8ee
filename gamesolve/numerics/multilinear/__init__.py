"""The equilibria of a game of any number of players, one support at a time.

On a support, the equilibria solve multilinear equations and inequalities. `supports` lists the
supports and builds those systems. `subdivision` and `certificate` solve them in floats with
rounding bounds, `elimination` solves them exactly, and `search` decides which of them to ask.
"""
