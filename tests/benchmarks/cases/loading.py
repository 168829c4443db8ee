"""Loading large game files, with exactness kept."""

import numpy as np

import gamesolve
from gamesolve.formats.writing import save
from tests.benchmarks.harness import Row, scratch


def csv_file(spelling):
    def make(size, seed):
        path = scratch(f"matrix-{size}.csv")
        matrix = np.random.default_rng(seed).uniform(-100, 100, (size, size))
        np.savetxt(path, matrix, spelling, ",")
        return path

    return make


def game_file(extension):
    def make(size, seed):
        path = scratch(f"game-{size}.{extension}")
        save(gamesolve.Game(np.random.default_rng(seed).integers(-999, 999, (2, size, size))), path)
        return path

    return make


def corner(game):
    return game.payoffs[0, -1, -1]


def loadtxt(path):
    return np.loadtxt(path, delimiter=",")[-1, -1]


def safe_loader(path):
    import yaml

    return yaml.load(path.read_bytes(), yaml.CSafeLoader)["payoffs"]["Row"][-1][-1]


def read_nfg(path):
    import pygambit

    game = pygambit.read_nfg(str(path))
    last = [list(player.strategies)[-1] for player in game.players]
    return float(game[last]["Row"])


def row(job, make, size, peers, target):
    return Row(job, make, size, 10, gamesolve.load, peers, target, summary=corner)


CSV_SPELLINGS = {"integers": "%d", "six decimals": "%.6f", "19 digits": "%.18e"}
ROWS = [
    *(
        row(
            f"load CSV, 2000x2000, {name}",
            csv_file(spelling),
            2000,
            {"numpy.loadtxt": loadtxt},
            0.67,
        )
        for name, spelling in CSV_SPELLINGS.items()
    ),
    row("load YAML, 500x500", game_file("yaml"), 500, {"PyYAML CSafeLoader": safe_loader}, 5),
    row("load .nfg, 300x300", game_file("nfg"), 300, {"pygambit": read_nfg}, 2),
]
