"""Two-player constant-sum games."""

from gamesolve.solvers.command import Command

_GROUP = "Solve zero-sum games"

COMMANDS = (
    Command("lp", "solvers.zero_sum.lp:lp", _GROUP),
    Command("do", "solvers.zero_sum.double_oracle:double_oracle", _GROUP, extras=("history",)),
    Command("do", "solvers.zero_sum.double_oracle:on_oracle_game", _GROUP, form="oracle"),
)
