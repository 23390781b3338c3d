"""Rebuilds the files in maps/boards."""

from pathlib import Path

from crayonrails.system.console import say
from crayonrails.system.files import create_file
from maps.sources.north_america import build_north_america
from maps.sources.simple import build_simple
from maps.writing import board_text

for file in (build_north_america(), build_simple()):
    path = Path(__file__).parents[1] / "boards" / f"{file.name}.json"
    with create_file(path, overwrite=True) as output:
        output.write(board_text(file))
    say(f"wrote {path}")
