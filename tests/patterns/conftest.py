import pytest

from tests.patterns.support import NPM


@pytest.fixture(autouse=True)
def _npm_packages(monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(NPM / "node_modules"))


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file
