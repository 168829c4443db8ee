"""NumPy's .npy files: a matrix, or a tensor per player. Pickles are never loaded."""

import io
import math
from tokenize import TokenError

import numpy as np

from gamesolve.formats.matrices import check_type, from_one_matrix
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.limits import check_size
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.rationals import Rationals

_FIX = "Save a matrix, or an array of shape (players, a1, ..., aN), with numpy.save"


def read_npy(data: bytes, settings: Settings) -> Game:
    numbers = Rationals.of(_array(data))
    if len(numbers.shape) == 2:
        return Game(from_one_matrix(numbers, settings.type), name=settings.name)
    return check_type(Game(numbers, name=settings.name), settings.type)


def _array(data: bytes) -> Array:
    """The header is checked first, since numpy.load sets aside whatever memory it declares."""
    stream, reader = io.BytesIO(data), np.lib.format
    try:
        old = reader.read_magic(stream) == (1, 0)
        read_header = reader.read_array_header_1_0 if old else reader.read_array_header_2_0
        shape, fortran_order, dtype = read_header(stream)
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError):
        raise InputError("this is not a .npy file", _FIX) from None
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise InputError(f"the array holds {dtype}", "Save it with astype(float) or astype(int)")
    if len(shape) < 2 or (len(shape) > 2 and shape[0] != len(shape) - 1):
        raise InputError(f"the array has shape {shape}", _FIX)
    check_size(shape if len(shape) == 2 else shape[1:])
    if len(data) - stream.tell() != math.prod(shape) * dtype.itemsize:
        raise InputError(f"the file's size does not fit its one array of shape {shape}", _FIX)
    flat = np.frombuffer(data, dtype, offset=stream.tell())
    return flat.reshape(shape, order="F" if fortran_order else "C")


def write_npy(game: Game) -> tuple[bytes, int]:
    """The file, and how many payoffs it rounds."""
    if len(game.shape) == 1:
        raise InputError("a one-player game would be read back as a matrix", "Use YAML or JSON")
    array: Array = game.payoffs
    rounded = 0
    if game.numbers.lookup is not None:
        exact = game.numbers.fractions()
        if all(value.denominator == 1 and abs(value) < 2**63 for value in exact.ravel().tolist()):
            array = exact.astype(np.int64)
        else:
            rounded = int((Rationals(array).fractions() != exact).sum())
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue(), rounded
