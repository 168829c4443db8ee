"""The full linear program of correlated equilibria, written out plainly for SciPy to solve."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def covariant(shape, correlation, seed):
    """Integer payoffs with this correlation between any two players."""
    count = len(shape)
    covariance = np.full((count, count), correlation) + (1 - correlation) * np.eye(count)
    draws = np.random.default_rng(seed).multivariate_normal(np.zeros(count), covariance, shape)
    return np.rint(1000 * np.moveaxis(draws, -1, 0)).astype(np.int64)


def incentive_matrix(payoffs, concept):
    cells = np.arange(payoffs[0].size).reshape(payoffs[0].shape)
    blocks = []
    for player, tensor in enumerate(np.asarray(payoffs, dtype=float)):
        count = tensor.shape[player]
        own = np.indices(tensor.shape)[player].ravel()
        rows, height = (own, count) if concept == "ce" else (0 * own, 1)
        for action in range(count):
            gains = (tensor.take([action], player) - tensor).ravel()
            blocks.append(sparse.csr_array((gains, (rows, cells.ravel())), (height, cells.size)))
    return sparse.vstack(blocks, format="csr")


def best_value(payoffs, concept, weights, least_welfare=None, method="highs"):
    """The best weighted payoff, or without weights the best payoff of the worst-off player."""
    flat = np.asarray(payoffs, dtype=float).reshape(len(payoffs), -1)
    matrix, total = incentive_matrix(payoffs, concept), np.ones((1, flat.shape[1]))
    if weights is not None:
        costs, limits = np.asarray(weights, dtype=float) @ flat, np.zeros(matrix.shape[0])
        solution = linprog(-costs, matrix, limits, total, [1], method=method)
    else:
        if least_welfare is not None:
            matrix = sparse.vstack([matrix, [least_welfare - 1e-9 - flat.sum(axis=0)]])
        matrix = sparse.block_array([[matrix, None], [-flat, np.ones((len(flat), 1))]])
        costs, limits = np.append(0 * total, 1), np.zeros(matrix.shape[0])
        bounds = [(0, None)] * flat.shape[1] + [(None, None)]
        solution = linprog(-costs, matrix, limits, [np.append(total, 0)], [1], bounds, method)
    assert solution.status == 0, solution.message
    return -solution.fun


def dense(result):
    """The distribution that a result holds, with a probability for every cell."""
    joint, tensor = result.equilibria[0].distribution, np.zeros(result.game.shape)
    tensor[tuple(joint.cells.T)] = joint.probabilities
    return tensor
