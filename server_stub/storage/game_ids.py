"""The names of games. A file with any other name is not the server's, and is not opened, served or counted."""

import re
import secrets
from pathlib import Path


def new_game_id() -> str:
    return secrets.token_hex(6)


def is_game_id(name: str) -> bool:
    return re.fullmatch("[0-9a-f]{12}", name) is not None


def files_of_games(folder: Path, suffix: str) -> list[Path]:
    return sorted(path for path in folder.glob(f"*{suffix}") if is_game_id(path.stem))
