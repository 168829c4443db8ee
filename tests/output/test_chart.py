import pytest

import gamesolve
from gamesolve.model.history import Checkpoint
from gamesolve.output.chart import gap_chart
from gamesolve.output.rendering import Style, render
from tests.support import bundled


def chart(gaps, width=80):
    history = [Checkpoint(10**power, gap) for power, gap in enumerate(gaps)]
    return [line for block in gap_chart(history, width) for line in block.lines]


def test_bars_fall_by_logarithms_and_vanish_at_zero():
    assert chart([1, 0.01, 0.0001, 0], width=48) == [
        "Gap by round, on log scales. It ends at 0.",
        "     1 ┤███████",
        "       │███████",
        "       │███████▅▅▅▅▅▅▅▅▅▅▅▅▅",
        "       │████████████████████",
        "0.0001 ┤████████████████████▁▁▁▁▁▁▁▁▁▁▁▁▁",
        "       └────────────────────────────────────────",
        "        1                                  1,000",
    ]


@pytest.mark.parametrize("gaps", [[1e300, 1, 1e-300], [2, 2, 2], [0, 5e-324, 0]])
@pytest.mark.parametrize("width", [52, 80, 200])
def test_it_fits(gaps, width):
    assert 40 < max(map(len, chart(gaps, width))) <= min(width, 80)


def test_nothing_is_drawn_of_nothing_or_in_too_little_room():
    assert chart([1, 0]) == chart([0, 0, 0]) == chart([3, 2, 1], width=30) == []


def test_only_a_table_on_a_terminal_has_it():
    result = gamesolve.solve(bundled("rps"), "fp", iterations=20)
    piped, shown = render(result, Style()), render(result, Style(terminal=True))
    assert "█" not in piped
    assert shown.removeprefix(piped).startswith("\nGap by round")
    assert "\x1b" not in shown
    for form in ("json", "csv", "markdown", "gambit"):
        assert render(result, Style(form, terminal=True)) == render(result, Style(form))
