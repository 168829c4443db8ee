"""A congestion game's loads: on its network, or as bars where it has none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gamesolve.model.congestion import CongestionGame
from gamesolve.model.efficiency import Efficiency
from gamesolve.model.potential import PotentialReport
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.routing.graph import Graph
from gamesolve.numerics.routing.layout import layout
from gamesolve.output import text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LABELLED_EDGES = 30
_MOST_BARS = 24
_BEND = 0.35


class _Map(NamedTuple):
    nodes: Sequence[str]
    graph: Graph
    places: Floats


def draw(report: Report, figure: "Figure") -> None:
    from gamesolve.output.pictures.style import entitle

    game, panels = report.game, _panels(report)
    assert isinstance(game, CongestionGame)
    entitle(figure, report, "loads")
    if not panels:
        figure.text(0.5, 0.5, "The run stopped before it had any loads.", ha="center")
        return
    figure.set_size_inches(1 + 6 * len(panels), 5)
    roads = _map_of(game)
    busiest = max(1, *(max(loads.values()) for _, loads in panels))
    for position, (title, by_name) in enumerate(panels, 1):
        axes, loads = figure.add_subplot(1, len(panels), position), list(by_name.values())
        axes.set_title(title)
        if roads is None:
            _draw_bars(axes, game, loads, busiest)
        elif len(loads) <= _MOST_LABELLED_EDGES:
            _draw_arrows(axes, game, roads, loads, busiest)
        else:
            _draw_streets(axes, roads, loads, busiest)


def _panels(report: Report) -> list[tuple[str, Mapping[str, int]]]:
    """A title and the loads, for each state to show."""
    if isinstance(report, Efficiency):
        pure = next((kind.worst for kind in report.extremes if kind.kind == "pure"), None)
        totals = (("Best state", report.optimum), ("Worst pure equilibrium", pure))
        return [
            (f"{name}{'' if t.proven else ' found'}: {text.number(t.value)}", t.details["loads"])
            for name, t in totals
            if t and "loads" in t.details
        ]
    if isinstance(report, PotentialReport) and report.details:
        return [(f"Potential {text.number(report.details['potential'])}", report.details["loads"])]
    return [
        (
            f"{'Equilibrium' if state.accepted else 'Last state'}, "
            f"total cost {text.number(state.details['total_cost'])}",
            state.details["loads"],
        )
        for state in (report.equilibria[:1] if isinstance(report, Result) else ())
    ]


def _map_of(game: CongestionGame) -> _Map | None:
    """Resources named like "s-v" are edges too, if each strategy is then a path."""
    ends = [resource.ends or resource.name.split("-") for resource in game.resources]
    if any(len(set(pair)) != 2 or len(pair) != 2 for pair in ends):
        return None
    if len(ends) > max(_MOST_LABELLED_EDGES, 2 * len(set(map(tuple, ends)))):
        return None  # mostly parallel edges, which would hide each other
    index = {node: k for k, node in enumerate(dict.fromkeys(n for pair in ends for n in pair))}
    tails, heads = [index[pair[0]] for pair in ends], [index[pair[1]] for pair in ends]
    paths = [r.resources for p in game.populations for r in p.strategies if r.resources]
    joined = all([heads[e] for e in p[:-1]] == [tails[e] for e in p[1:]] for p in paths)
    if not game.nodes and not (joined and any(len(path) > 1 for path in paths)):
        return None
    trips = [(p.source, p.sink) for p in game.routed] + [(tails[p[0]], heads[p[-1]]) for p in paths]
    graph = Graph(len(index), tails, heads)
    return _Map(list(index), graph, layout(graph, *(trips or [(0, 1)])[0]))


def _draw_arrows(
    axes: "Axes", game: CongestionGame, roads: _Map, loads: list[int], busiest: int
) -> None:
    from matplotlib.patches import FancyArrowPatch

    from gamesolve.output.pictures.style import BLUE, GREY, INK, SILVER, label

    discs = [
        axes.text(
            across,
            up,
            label(node, 10),
            ha="center",
            va="center",
            size=11,
            bbox={"boxstyle": "round,pad=0.45,rounding_size=0.6", "fc": "white", "ec": INK},
        ).get_bbox_patch()
        for node, (across, up) in zip(roads.nodes, roads.places.tolist(), strict=True)
    ]
    graph, points = roads.graph, [*roads.places]
    for edge, bend in enumerate(_bends(graph)):
        tail, head, load = graph.tails[edge], graph.heads[edge], loads[edge]
        start, end = roads.places[tail], roads.places[head]
        width = 1 + 5 * load / busiest
        arrow = FancyArrowPatch(
            tuple(start),
            tuple(end),
            patchA=discs[tail],
            patchB=discs[head],
            arrowstyle=f"simple,tail_width={width},head_width={6 + 1.5 * width},head_length=11",
            connectionstyle=f"arc3,rad={bend}",
            color=BLUE if load else SILVER,
            linewidth=0,
            zorder=3.5,  # after the nodes, whose outlines are known only once they are drawn
        )
        axes.add_patch(arrow)
        points.append((start + end) / 2 + bend / 2 * (end - start)[::-1] * (1, -1))
        axes.text(
            points[-1][0],
            points[-1][1],
            f"{label(game.resources[edge].name, 12)}\n{load:,}",
            ha="center",
            va="center",
            size=9,
            color=INK if load else GREY,
            zorder=4,
            bbox={"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"},
        )
    _frame(axes, np.array(points), margin=0.12)


def _bends(graph: Graph) -> list[float]:
    """Edges between the same two nodes fan out."""
    pairs = [frozenset(ends) for ends in zip(graph.tails, graph.heads, strict=True)]
    totals, bends = Counter(pairs), []
    for edge, pair in enumerate(pairs):
        offset = pairs[:edge].count(pair) - (totals[pair] - 1) / 2
        bends.append(_BEND * offset * (1 if graph.tails[edge] < graph.heads[edge] else -1))
    return bends


def _draw_streets(axes: "Axes", roads: _Map, loads: list[int], busiest: int) -> None:
    """Each edge keeps to the right, as cars do, so that the two directions lie side by side."""
    from matplotlib.collections import LineCollection
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm

    from gamesolve.output.pictures.style import BLUE, INK, SKY

    order = np.argsort(loads, kind="stable")
    ends = np.column_stack([roads.graph.tails, roads.graph.heads])[order]
    segments, shown = roads.places[ends], np.array(loads)[order]
    segments += 0.09 * ((segments[:, 1] - segments[:, 0])[:, ::-1] * (1, -1))[:, None]
    widest = min(5.0, 75 / len(loads) ** 0.5)
    lines = LineCollection(
        list(segments),
        linewidths=widest * (0.3 + 0.7 * np.sqrt(shown / busiest)),
        array=shown,
        cmap=LinearSegmentedColormap.from_list("load", ["#E4E4E4", SKY, BLUE, INK]),
        norm=PowerNorm(0.5, 0, busiest),
    )
    axes.add_collection(lines)
    axes.figure.colorbar(lines, ax=axes, shrink=0.7, label="Load (traffic keeps right)")
    _frame(axes, roads.places, margin=0.03)


def _frame(axes: "Axes", points: Floats, margin: float) -> None:
    room = margin * np.ptp(points, axis=0).max()
    (left, bottom), (right, top) = points.min(axis=0) - room, points.max(axis=0) + room
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()


def _draw_bars(axes: "Axes", game: CongestionGame, loads: list[int], busiest: int) -> None:
    from gamesolve.output.pictures.style import BLUE, label

    shown = sorted(sorted(range(len(loads)), key=lambda k: -loads[k])[:_MOST_BARS])
    bars = axes.barh(range(len(shown)), [loads[k] for k in shown], color=BLUE)
    axes.bar_label(bars, [f"{loads[k]:,}" for k in shown], padding=3, size=10)
    axes.set_yticks(range(len(shown)), [label(game.resources[k].name) for k in shown], size=10)
    which = f" of the {len(shown)} busiest of {len(loads):,}" if len(shown) < len(loads) else ""
    axes.set(xlim=(0, 1.15 * busiest), xticks=[], xlabel=f"Load{which}")
    axes.invert_yaxis()
