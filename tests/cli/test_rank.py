import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesolve import InputError
from gamesolve.workflows.rank import rank
from tests.shell import cli
from tests.support import tied_payoffs

CYCLE = ",a,b,c,d\na,,0.7,0.4,0.6\nb,0.3,,0.8,0.6\nc,0.6,0.2,,0.6\nd,0.4,0.4,0.4,\n"


def logit(rate):
    return np.log(rate / (1 - rate))


def ranked(table, *options):
    outcome = cli("rank", "-", "--json", *options, stdin=table)
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


def field(document, name, among="agents"):
    return {entry["name"]: entry[name] for entry in document[among]}


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (CYCLE, "blank diagonal"),
        (CYCLE.replace(",a,b,c,d", "agent,A,B,C,D"), "win rates"),
        (CYCLE.replace(",,", ",0,").replace(",\n", ",0\n"), "diagonal was ignored"),
        (CYCLE.replace(",,", ",-,").replace(",\n", ",NaN\n"), "blank diagonal"),
        (CYCLE.replace("0.7", "0.72").replace("0.3", "0.32"), "up to 0.04 (a and b)"),
        (CYCLE.replace(",", ";").replace(".", ","), "win rates"),
        (",a,b,c,d\na,,70,40,60\nb,,,80,60\nc,,,,60\nd,,,,\n", "percentages"),
        (",a,b,c,d\na,,,,\nb,30%,,,\nc,60%,20%,,\nd,40%,40%,40%,\n", "opposite cell (6"),
        (",d,c,a,b\na,.6,.4,,.7\nb,.6,.8,.3,\nc,.6,,.6,.2\nd,,.4,.4,.4\n", "win rates"),
        ("a,b,c,d\n,.7,.4,.6\n.3,,.8,.6\n.6,.2,,.6\n.4,.4,.4,\n", "win rates"),
    ],
)
def test_win_rates_however_they_are_written(table, note):
    document = ranked(table)
    # In a cycle of three, each agent's weight is the lead between the other two.
    leads = logit(np.array([0.8, 0.6, 0.7]))
    weights = dict(zip("abcd", [*leads / leads.sum(), 0], strict=True))
    assert field(document, "weight") == pytest.approx(weights)
    assert field(document, "rating") == pytest.approx({"a": 0, "b": 0, "c": 0, "d": logit(0.4)})
    assert field(document, "rank") == {"a": 1, "b": 1, "c": 1, "d": 4}
    assert note in " ".join(document["notes"])


def test_a_sure_win_outranks_every_other():
    document = ranked(",a,b,c\na,,0.999,1\nb,0.001,,1\nc,0,0,\n")
    expected = {"a": 0, "b": logit(0.001), "c": logit(0.0005)}
    assert field(document, "rating") == pytest.approx(expected)
    assert "0.0005 and 0.9995" in document["notes"][-1]


def test_raw_rates_and_margins_are_used_as_they_are():
    assert field(ranked(CYCLE, "--raw"), "rating")["d"] == pytest.approx(-0.1)
    assert field(ranked("0,3\n-3,0\n"), "rating") == {"1": 0, "2": -3}


def test_tasks_are_rescaled_and_a_flat_one_is_left_out():
    document = ranked(",x,y,flat,easy\na,100,0,7,1\nb,0,2,7,1\nc,25,0.5,7,0\n")
    assert field(document, "rating") == pytest.approx({"a": 0.5, "b": 0.5, "c": 0.25})
    assert field(document, "rating", "tasks") == pytest.approx({"x": 0.5, "y": 0.5, "easy": 1})
    assert "alike: flat" in document["notes"][-1]


@settings(max_examples=40)
@given(
    tied_payoffs(most_actions=6, values=(0, 4)),
    st.lists(st.integers(0, 30), min_size=1, max_size=3),
)
def test_copies_change_no_rating(payoffs, picks):
    table = payoffs[0]
    rows, columns = ([*range(size), *(pick % size for pick in picks)] for size in table.shape)
    before = rank(table, kind="tasks").ratings
    after = rank(table[np.ix_(rows, columns)], kind="tasks").ratings
    assert after == pytest.approx({str(k + 1): before[str(r + 1)] for k, r in enumerate(rows)})

    size = min(table.shape)
    rates = 0.5 + (table[:size, :size] - table[:size, :size].T) / 8
    np.fill_diagonal(rates, np.nan)
    agents = [*range(size), *(pick % size for pick in picks)]
    before, after = rank(rates).ratings, rank(rates[np.ix_(agents, agents)]).ratings
    assert after == pytest.approx({str(k + 1): before[str(a + 1)] for k, a in enumerate(agents)})


def test_copies_are_merged_where_entropy_alone_would_move_a_rating():
    rates = np.array([[0.5, 0.5, 0.9], [0.5, 0.5, 0.6], [0.1, 0.4, 0.5]])
    ranking = rank(rates[np.ix_([0, 1, 2, 0], [0, 1, 2, 0])], rows=["a", "b", "c", "a2"])
    assert ranking.ratings["c"] == pytest.approx((logit(0.1) + logit(0.4)) / 2)
    assert {a.name: a.weight for a in ranking.agents} == pytest.approx(
        {"a": 0.25, "a2": 0.25, "b": 0.5, "c": 0}
    )
    assert ranking.copies == (("a", "a2"),)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("0.1,0.2\n0.3,0.4\n", "--kind"),
        (",x,y\na,0.5,0.7\nb,0.3,0.5\n", "--kind"),
        (",a,b\na,0.5,0.7\nb,0.9,0.5\n", "--kind"),
        (",a,bb\na,0.5,0.7\nb,0.3,0.5\n", "'b' does not"),
        (",a,b,c\na,,,0.7\nb,,,0.6\nc,0.3,0.4,\n", "'a' and 'b' is blank both ways"),
        (",x,y,z\na,1,2,3\nb,4,,6\n", "'b' and 'y' is blank"),
        (",x,y,mean\na,1,3,2\nb,4,6,5\n", "sums up the others"),
        (",a,b\na,,inf\nb,0,\n", "line 2, column 3"),
        (",a,b\na,,0.6\nb,0.4,,1\n", "line 3"),
    ],
)
def test_what_is_unclear_is_refused(table, message):
    outcome = cli("rank", "-", stdin=table)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_numbered_agents_and_an_empty_column_are_no_tasks():
    assert field(ranked("step,x,,y,z\n100,1,,2,3\n200,2,,3,4\n"), "rating") == {"100": 0, "200": 1}


def test_the_kind_settles_it():
    table = ",x,y\na,0.5,0.7\nb,0.3,0.5\n"
    assert field(ranked(table, "--kind", "win-rates"), "rating")["b"] == pytest.approx(logit(0.3))
    assert field(ranked(table, "--kind", "tasks"), "rating") == {"a": 1, "b": 0}
    with pytest.raises(InputError, match="is no win rate"):
        rank([[0, 120], [3, 0]], kind="win-rates")


def test_a_data_frame_is_aligned_by_its_names():
    class Frame(SimpleNamespace):
        def __array__(self, dtype=None, copy=None):
            return np.array([[0.7, 0.5], [0.5, 0.3]])

    ratings = rank(Frame(index=["a", "b"], columns=["b", "a"])).ratings
    assert ratings == pytest.approx({"a": 0, "b": logit(0.3)})


@pytest.mark.parametrize(
    "table",
    [
        "rank,model,maze,race\n1,ant,4,0\n2,bee,0,4\n3,cow,1,1\n",
        ",model,maze,race\n0,ant,4,0\n1,bee,0,4\n2,cow,1,1\n",
        "maze,race,who\n4,0,ant\n0,4,bee\n1,1,cow\n",
    ],
)
def test_names_need_not_come_first(table):
    document = ranked(table)
    assert field(document, "rating") == pytest.approx({"ant": 0.5, "bee": 0.5, "cow": 0.25})
    assert set(field(document, "weight", "tasks")) == {"maze", "race"}
