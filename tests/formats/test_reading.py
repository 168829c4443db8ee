import io
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesolve
from gamesolve.formats.reading import load_all, pending_games
from gamesolve.formats.writing import file_content
from tests.support import bundled

ENTRY = bundled("entry")
LINE = b'{"payoffs": [[1, 2]]}\n'


def npy(array, **options):
    stream = io.BytesIO()
    np.save(stream, array, **options)
    return stream.getvalue()


def from_stdin(data, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return gamesolve.load("-", **options)


def test_npy_holds_a_matrix_or_a_tensor_per_player(read):
    matrix = np.asfortranarray([[1, 2], [3, 2**60 + 1]], dtype=">i8")
    game = read("g.npy", npy(matrix), type="symmetric")
    assert game.numbers[1].fractions().tolist() == matrix.T.tolist()
    tensors = np.arange(24.0).reshape(3, 2, 1, 4)
    assert np.array_equal(read("g.npy", npy(tensors)).payoffs, tensors)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (npy(np.array([[{}]]), allow_pickle=True), "holds object"),
        (pickle.dumps([[1]]), "not a .npy file"),
        (npy(np.ones(3)), "shape (3,)"),
        (npy(np.ones((3, 2, 2))), "shape (3, 2, 2)"),
        (npy(np.array([[1, np.nan]])), "cell (1, 2)"),
        (npy(np.ones((2, 2))).replace(b"(2, 2), }      ", b"(9999, 9999), }"), "size"),
    ],
    ids=range(6),
)
def test_bad_npy(refusal, data, expected):
    assert expected in refusal("g.npy", data)


def test_a_bad_line_fails_alone_and_in_any_process(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_bytes(LINE + b'\n{"name": "\xff", "payoffs": [[1]]}\n{oops\n' + LINE)
    labels, calls = zip(*pickle.loads(pickle.dumps(list(pending_games(path)))), strict=True)
    assert labels == tuple(f"{path}:{line}" for line in (1, 3, 4, 5))
    assert [calls[0]().name, calls[3]().name] == ["games-1", "games-5"]
    for call, place in zip(calls[1:3], ["line 3, name", "line 4, column 2"], strict=True):
        with pytest.raises(gamesolve.InputError, match=place):
            call()


def test_a_stream_is_read_only_as_far_as_it_is_used(monkeypatch):
    stream = io.BytesIO(LINE * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert next(load_all("-", input_format="jsonl")).shape == (1, 2)
    assert stream.tell() < 100_000


@pytest.mark.parametrize(
    ("data", "input_format"),
    [(LINE, None), (b"{payoffs: [[1, 2]]}", None), (b"payoffs: [[1, 2]]", None), (b"1,2", "csv")],
)
def test_standard_input(data, input_format):
    assert from_stdin(data, input_format=input_format).payoffs[0].tolist() == [[1, 2]]


def test_bad_paths_and_options(refusal, tmp_path):
    for path, expected in [(tmp_path / "rps.yaml", "no such file"), (tmp_path, "directory")]:
        with pytest.raises(gamesolve.InputError, match=expected):
            gamesolve.load(path)
    assert "--input-format" in refusal("g.xlsx", "1,2")
    assert "several games" in refusal("g.jsonl", LINE * 2)
    assert "empty" in refusal("g.jsonl", "\n")
    assert "unknown encoding" in refusal("g.csv", "1,2", encoding="klingon")
    assert "not ascii" in refusal("g.csv", "é,2", encoding="ascii")
    assert "Use 'team'" in refusal("g.csv", "1,2", type="teams")
    assert "--second" in refusal("g.json", LINE, second="b.csv")


def test_json_imports_no_other_reader(tmp_path):
    (tmp_path / "g.json").write_bytes(LINE)
    code = "import sys, gamesolve; gamesolve.load('g.json'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert not {"yaml", "charset_normalizer"} & set(modules)


PIECES = [bytes([byte]) for byte in b"\n\r\t ,;|\"'()[]{}:-#\\/01x\0\xff"] + [
    b"", b"1e999", b"&a ", b"*a", b"<<: ", b"null", b"payoff_A", b"\n\n", b"type: team\n"
]  # fmt: skip
EDITS = st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 2, 9, 40]), st.sampled_from(PIECES))


@pytest.mark.filterwarnings("ignore:Reading `.npy`", "ignore:invalid escape sequence")
@pytest.mark.parametrize("format", ["yaml", "json", "jsonl", "csv", "long-csv", "nfg", "npy"])
@settings(max_examples=100)
@given(edits=st.lists(EDITS, min_size=1, max_size=6))
def test_a_damaged_file_gives_a_game_or_a_clear_error(format, edits):
    content = file_content(ENTRY, format)
    data = content.encode() if isinstance(content, str) else content
    for where, removed, piece in edits:
        start = int(where * len(data))
        data = data[:start] + piece + data[start + removed :]
    try:
        outcome = (
            from_stdin(data, input_format=format.removeprefix("long-")).numbers.fractions().size
        )
    except gamesolve.InputError as error:
        outcome = error.file and error.fix
    assert outcome
