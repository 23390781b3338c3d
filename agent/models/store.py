"""Reads and writes learned weights. They are JSON, so loading them runs no code."""

import os
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from crayonrails.errors import BadInput
from crayonrails.plugins import WEIGHTS_VARIABLE
from crayonrails.system.atomic import write_output
from crayonrails.system.files import read_json

FOLDER_VARIABLE = WEIGHTS_VARIABLE
SHIPPED = Path(__file__).parent

T = TypeVar("T")


def load_weights(name: str, shape: type[T]) -> T:
    weights: T = _read(weights_path(name), shape)
    return weights


def weights_path(name: str) -> Path:
    """Returns the model's file in the user's folder if it is there, and otherwise the shipped file."""
    own = os.environ.get(FOLDER_VARIABLE, "").strip()
    if own and not Path(own).is_dir():
        raise BadInput(f"{FOLDER_VARIABLE} names {own}, which is not a folder")
    path = Path(own, f"{name}.json")
    return path if own and path.exists() else SHIPPED / path.name


def save_weights(path: Path, weights: object, *, overwrite: bool) -> None:
    write_output(path, msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n", overwrite=overwrite)


_read: Any = cache(read_json)
