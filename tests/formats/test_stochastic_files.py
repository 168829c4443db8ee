import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import gamesolve
from gamesolve.formats.writing import dumps
from gamesolve.model.stochastic import StochasticGame
from tests.shell import cli
from tests.stochastic_reference import game_of, random_arrays
from tests.support import GAMES, bundled

BIG_MATCH = (GAMES / "big-match.yaml").read_text()
LONG = """state,Row,Column,payoff,next,probability,discount,start
play,stop,left,1,won,1,0.9,1
play,stop,right,0,lost,1,,
play,go,left,0,play,1,,
play,go,right,1,play,1,,
won,1,1,1,won,1,,
lost,1,1,0,lost,1,,
"""


@pytest.fixture
def read(tmp_path):
    def load(text, suffix="yaml", encoding="utf-8", **options):
        path = tmp_path / f"game.{suffix}"
        path.write_text(text, encoding)
        return gamesolve.load(path, **options)

    return load


def facts(game):
    arena = game.exact_arena
    moves = arena.transitions
    arrays = (arena.rewards, moves.starts, moves.targets, moves.chances, game.exact_start())
    names = (game.states, game.players, list(game.actions), game.sense)
    return (*names, game.discount, game.horizon, *(array.tolist() for array in arrays))


def awkward():
    third = Fraction(1, 3)
    return StochasticGame(
        [[[[third, 2]], [[1e-20, 10**20 + 1]]], [[[1]], [[2]]], [[[0], [1]], [[5], [6]]]],
        [[[[third, 2 * third, 0], [0, 0, 1]]], [0, 1, 0], [0.5, 0, 0.5]],
        third,
        horizon=2,
        start={"=a, b": third, "010": 2 * third},
        states=["=a, b", "yes", "010"],
        players=["state", "é"],
        actions=[[["x"], ['"', " y"]], [["1"], ["1"]], [["no", "1:30"], ["x"]]],
        sense="cost",
    )


@pytest.mark.parametrize("format", ["yaml", "json", "jsonl", "csv", "tsv"])
@pytest.mark.parametrize(
    "make",
    [
        awkward,
        lambda: bundled("big-match"),
        lambda: gamesolve.generate("grid", 2),
        lambda: game_of(*random_arrays(0, 4, 1)),
        lambda: game_of(*random_arrays(1, 4, 3)),
    ],
)
def test_every_format_reads_back_exactly(read, make, format):
    game = make()
    again = read(dumps(game, format), format)
    assert facts(again) == facts(game) == facts(pickle.loads(pickle.dumps(again)))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.9", "1", "line 4.*the discount cannot be 1.*horizon"),
        ("0.9", "-0.1", "line 4.*discount"),
        ("discount: 0.9", "", "no discount"),
        ("discount: 0.9", "horizon: 2.5", "line 4.*horizon cannot be"),
        ("discount: 0.9", "discuont: 0.9", "Use 'discount'"),
        ("start: play", "start: plai", "line 5.*Use 'play'"),
        ("start: play", "start: {play: 0.5}", "line 5.*sum to 0.5"),
        ("[won, lost]", "[won, lots]", r"line 10, column 18.*'lots' is no state.*'lost'"),
        ("[won, lost]", "[{won: 0.5, lost: 0.4}, lost]", r"line 10.*next\[1\]\[1\].*sum to 0.9"),
        ("[won, lost]", "[{won: 1.5, lost: -0.5}, lost]", "line 10.*negative"),
        ("[won, lost]", "[{won: half}, lost]", "line 10.*not a number"),
        ("[won, lost]", "[{won: [1]}, lost]", "line 10.*a number is needed"),
        ("[won, lost]", "[{won: 0.5, won: 0.5}, lost]", "line 10.*repeated"),
        ("[won, lost]", "[{}, lost]", "line 10.*no next state"),
        ("[won, lost]", "[won]", "line 10.*1 entries for 2 actions"),
        ("[won, lost]", "[[won], lost]", "line 10.*deeper"),
        (", next: won", "", "line 11.*'next' is missing"),
        ("payoffs: [[1]]", "costs: [[1]]", "line 11.*costs"),
        ("payoffs: [[1]]", "payoffs: [[1e300]]", "state 'won'.*out of range"),
    ],
)
def test_a_bad_document_names_the_place(read, old, new, words):
    with pytest.raises(gamesolve.InputError, match=words):
        read(BIG_MATCH.replace(old, new))


def test_fields_that_serve_every_state(read):
    game = read(
        """
        type: stochastic
        stage_type: team
        horizon: 2
        actions: [a, b]
        states:
          end: {payoffs: [[0]], next: end}
          work: {payoffs: [[1, 0], [0, 2]], next: [end, {work: 1/3, end: 2/3}]}
          rest: {table: [[[1, 1], [0, 0]], [[0, 0], [0, 0]]], next: work}
          paid: {payoffs: {B: [[3]], A: [[3]]}, next: end}
        """
    )
    assert (game.kind, game.discount, game.players) == ("team", 1, ("A", "B"))
    assert game.actions[1] == game.actions[2] == (("a", "b"), ("a", "b"))
    assert np.diff(game.tables.starts)[1:5].tolist() == [1, 1, 2, 2]


def test_one_player_needs_only_a_list(read):
    game = read("{type: stochastic, discount: 1/2, states: {s: {payoffs: [1, 2], next: s}}}")
    assert gamesolve.solve(game).details["exact_value"] == 4


def test_long_csv_as_programs_and_spreadsheets_save_it(read):
    expected = facts(bundled("big-match"))
    lines = LONG.splitlines()
    indexed = "\n".join(f"{k or ''},{line}" for k, line in enumerate(lines))
    shuffled = "\n".join(lines[k] for k in (0, 1, 5, 4, 6, 2, 3))
    european = LONG.replace(",", ";").replace("0.9", "0,9").replace("\n", "\r\n")
    renamed = "# a title\n\n" + LONG.replace("next", "Next State").replace("Row", "action_Row")
    for text in (LONG, indexed, shuffled, european, renamed):
        assert facts(read(text, "csv")) == expected
    for encoding in ("utf-8-sig", "utf-16"):
        assert facts(read(LONG, "csv", encoding)) == expected
    assert read(LONG, "csv", type="team").kind == "team"


def test_a_reward_that_depends_on_the_next_state_is_averaged(read):
    text = (
        "state,act,reward,next_state,prob,gamma\na,x,3,b,1/3,0.5\na,x,1,a,2/3,0.5\nb,x,0,b,1,0.5\n"
    )
    assert read(text, "csv").numbers.fractions().tolist() == [[Fraction(5, 3), 0]]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.9", "", "no discount"),
        ("0.9", "1", "line 2, column 7.*cannot be 1"),
        ("lost,1,,\nplay", "lost,1,0.8,\nplay", "line 3, column 7.*differs"),
        ("0,lost,1,,\nplay", "0,lost,0.7,,\nplay", "line 3, column 6.*sum to 0.7"),
        ("0,lost,1,,\nplay", "0,lots,1,,\nplay", "line 3, column 5.*'lots' is no state"),
        ("right,0", "right,x", "line 3, column 4.*not a number"),
        ("right,0", "right", "line 3.*7 cells"),
        ("right,0", ",0", "line 3, column 3.*missing"),
        ("play,go,left,0,play,1,,\n", "", r"'play' has no row for \('go', 'left'\)"),
        ("won,1,1,1,won,1,,\n", "won,1,1,1,won,1,,\n" * 2, "line 7.*also on line 6"),
        ("probability", "chance", "line 1.*payoff"),
        ("0.9,1", "0.9,0.5", "start sum to 0.5"),
    ],
)
def test_a_bad_csv_names_the_place(read, old, new, words):
    with pytest.raises(gamesolve.InputError, match=words):
        read(LONG.replace(old, new), "csv")


def test_players_named_state_and_next_play_an_ordinary_game(read):
    game = read("state,next,payoff_state,payoff_next\na,b,1,2\n", "csv")
    assert game.form == "normal"


def test_dense_stacked_and_sparse_arrays_agree():
    random = np.random.default_rng(0)
    payoffs, moves = random.random((3, 2, 2, 4)), random.dirichlet(np.ones(3), (3, 2, 4))
    listed = facts(StochasticGame(payoffs.tolist(), moves.tolist(), 0.9))
    assert facts(StochasticGame(payoffs, sparse.coo_array(moves.reshape(-1, 3)), 0.9)) == listed
    assert StochasticGame(payoffs[:, 0], moves, 0.9).kind == "zero-sum"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"transitions": [[[0.5, 0.4], [1, 0]], [0, 1]]}, r"state '1' after \(1\) sum to 0.9"),
        ({"transitions": [[[1, 0], [0, 0]], [0, 1]]}, r"after \(2\) sum to 0"),
        ({"transitions": [[np.nan, 1], [0, 1]]}, "no number"),
        ({"transitions": [[1], [0, 1]]}, "shape"),
        ({"transitions": None}, "transitions"),
        ({"payoffs": [[1, 2], [[1, 2], [3, 4]]]}, "2 players"),
        ({"payoffs": []}, "no states"),
        ({"discount": None}, "no discount"),
        ({"discount": np.nan}, "discount"),
        ({"horizon": 0}, "horizon"),
        ({"start": "3"}, "no state"),
        ({"states": ["a", "a"]}, "names two"),
        ({"actions": [["a", "b"]]}, "state '2'"),
    ],
)
def test_bad_arrays(change, words):
    arguments = {"payoffs": [[1, 2], [3]], "transitions": [[1, 0], [0, 1]], "discount": 0.9}
    with pytest.raises(gamesolve.InputError, match=words):
        StochasticGame(**arguments | change)


def test_convert_and_show(workspace):
    assert cli("convert", "games/big-match.yaml", "match.csv").code == 0
    assert "go    right   1, -1    play" in cli("show", "match.csv").out
    for format in ("nfg", "latex"):
        assert cli("convert", "match.csv", "--to", format).code == 2


def test_discount_and_horizon_may_be_given_as_options(read):
    bare = "".join(line.rsplit(",", 2)[0] + "\n" for line in LONG.splitlines())
    for text, suffix in ((bare, "csv"), (LONG, "csv"), (BIG_MATCH, "yaml")):
        game = read(text, suffix, discount=0.8)
        assert (game.discount, game.horizon) == (Fraction(4, 5), None)
        assert gamesolve.solve(game, "nash").equilibria[0].exact_values[0, 0, 0] == Fraction(5, 2)
        assert read(text, suffix, discount=0).discount == 0
        assert read(text, suffix, discount=1, horizon=4).horizon == 4
        with pytest.raises(gamesolve.InputError, match="needs a horizon"):
            read(text, suffix, discount=1)
    with pytest.raises(gamesolve.InputError, match="--discount"):
        read(bare, "csv")
    with pytest.raises(gamesolve.InputError, match="for stochastic games"):
        read("payoffs: [[1, 0], [0, 1]]", horizon=2)


@pytest.mark.parametrize(
    "text",
    [
        "The Big Match\nby state, 1968\n\n" + LONG,
        "sep=;\n" + LONG.replace(",", ";"),
        LONG.replace("\n", ",\n"),
    ],
)
def test_titles_and_empty_columns_are_skipped(read, text):
    assert dumps(read(text, "csv"), "csv") == dumps(read(LONG, "csv"), "csv")


def test_a_point_among_decimal_commas_is_not_guessed(read):
    text = "state;me;payoff;next\na;x;1.200;a\na;y;1,5;a\n"
    with pytest.raises(gamesolve.InputError, match=r"line 2, column 3.*thousands"):
        read(text, "csv", discount=0.5)
