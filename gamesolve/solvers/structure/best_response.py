"""The `best-response` command."""

from typing import Annotated, Any

from gamesolve.analysis.responses import Responses, respond
from gamesolve.formats.profiles import parse_profile
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.options import Option
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.stopping import Stopped, poll


def best_response(
    game: Game,
    run: Run,
    *,
    against: Annotated[
        Any, Option("The profile, such as 'rock,paper' or '1/2,1/2; 1,0'.", metavar="PROFILE")
    ] = None,
    player: Annotated[
        str | None,
        Option("Answer for this player only, whom --against may leave out.", metavar="NAME"),
    ] = None,
) -> Responses:
    """List each player's best responses to what the others play.

    Ties are decided exactly. Any mixture of the actions listed is a best response too.

    $ gamesolve best-response games/rps.yaml --against rock,paper
    $ gamesolve best-response games/chicken.yaml --player Row --against 2/3,1/3
    """
    if against is None:
        raise InputError("best-response needs a profile", "Give one, as in --against uniform")
    if player is None:
        players, profile = list(range(len(game.shape))), parse_profile(game, against)
    else:
        players = [game.player_index(str(player))]
        profile = _with_others(game, against, players[0])
    found = []
    try:
        for index in players:
            poll(run.should_stop)
            found.append(respond(game, profile, index, player is None, run.should_stop))
    except Stopped:
        return Responses(game=game, responses=tuple(found), stopped=run.stopped)
    return Responses(game=game, responses=tuple(found))


def _with_others(game: Game, against: Any, player: int) -> tuple[Exacts, ...]:
    """A whole profile, from one that may lack this player's strategy."""
    parts = against
    if isinstance(against, str):
        parts = against.split(";" if ";" in against or len(game.shape) == 2 else ",")
    try:
        return parse_profile(game, against)
    except InputError:
        if not isinstance(parts, list | tuple) or len(parts) != len(game.shape) - 1:
            raise
    return parse_profile(game, [*parts[:player], "uniform", *parts[player:]])
