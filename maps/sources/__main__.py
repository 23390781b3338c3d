"""Rebuilds the files in maps/boards."""

from pathlib import Path

from crayonrails.system.atomic import write_output
from crayonrails.system.console import say
from maps.serialize import board_text
from maps.sources.north_america import build_north_america
from maps.sources.simple import build_simple

for file in (build_north_america(), build_simple()):
    path = Path(__file__).parents[1] / "boards" / f"{file.name}.json"
    write_output(path, board_text(file), overwrite=True)
    say(f"wrote {path}")
