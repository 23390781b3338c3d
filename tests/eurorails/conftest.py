import pytest

from maps.serialize import board_text
from tests.eurorails.standin_game import BOARD_FILE
from tests.eurorails.standin_server import StandInServer, running


@pytest.fixture
def board(tmp_path):
    path = tmp_path / "board.json"
    path.write_text(board_text(BOARD_FILE), encoding="utf-8")
    return str(path)


@pytest.fixture
async def server():
    async with running(StandInServer()) as server:
        yield server
