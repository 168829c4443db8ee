import pytest

import gamesolve


@pytest.fixture
def read(tmp_path):
    """Load text or bytes from a file of the given name."""

    def load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return gamesolve.load(path, **options)

    return load


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def message(name, content, **options):
        with pytest.raises(gamesolve.InputError) as caught:
            read(name, content, **options)
        assert caught.value.file
        assert caught.value.fix
        return str(caught.value)

    return message
