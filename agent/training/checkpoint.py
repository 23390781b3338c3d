"""The saved progress of a training run: a folder with a file of JSON lines for each stage."""

import base64
import io
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

import agent
import crayonrails
import maps
from crayonrails.system.atomic import make_folder
from crayonrails.system.console import note
from crayonrails.system.digests import code_digest, digest
from crayonrails.system.files import located
from crayonrails.system.line_file import LineFile

T = TypeVar("T")


class SavedResults(Generic[T]):
    """A file with one line `[index, result]` for each finished job. An array is its `.npy` file in base64."""

    def __init__(self, folder: Path, label: str, shape: type[T], inputs: object = None) -> None:
        self._path = folder / f"{label.replace(' ', '-')}-{digest(inputs)[:12]}.jsonl"
        self._decode = msgspec.json.Decoder(tuple[int, shape], dec_hook=_decode_array).decode  # type: ignore[valid-type]

    def load(self) -> dict[int, T]:
        """Skips a line that a kill or a power cut has damaged, so that its job runs again."""
        results: dict[int, T] = {}
        with located(self._path), suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError, EOFError, msgspec.DecodeError):
                    results.update([self._decode(line)])
        return results

    def add(self, index: int, result: T, sync: bool = False) -> T:
        """Returns the result as `load` will, so that a resumed run cannot differ from an unbroken one."""
        line = msgspec.json.encode((index, result), enc_hook=_encode_array)
        if self._path.exists():
            with LineFile(self._path) as file:
                file.append(line, sync=sync)
        else:
            make_folder(self._path.parent)
            LineFile.create(self._path, line, overwrite=True).close()
        decoded: T = self._decode(line)[1]
        return decoded


def progress_folder(parent: Path, settings: object) -> Path:
    """The name holds a digest of the settings, their boards and the code, so that no other run takes the folder up."""
    code = [code_digest(Path(package.__path__[0])) for package in (agent, crayonrails, maps)]
    plain = msgspec.to_builtins(settings, enc_hook=lambda board: (board.file, board.rules))
    folder = parent / f"progress-{digest([plain, code])[:16]}"
    for found in parent.glob("progress-" + "[0-9a-f]" * 16):
        note(f"Resuming from {found}" if found == folder else f"Ignoring {found}, which other settings or code left")
    return folder


def _encode_array(value: np.ndarray | np.generic) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    np.save(file := io.BytesIO(), value, allow_pickle=False)
    return file.getvalue()


def _decode_array(_shape: type, text: str) -> Any:
    return np.load(io.BytesIO(base64.b64decode(text, validate=True)), allow_pickle=False)
