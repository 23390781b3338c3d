"""Shapes a mainland with lakes and mountains, and islands off its coast."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN
from crayonrails.hexgrid import Milepost, hex_distance, within
from maps.areas import connected_parts, grid, sea_coast
from maps.plane import ROW_HEIGHT

_LAND_SHARE = 0.58
_MOUNTAIN_SHARE = 0.23
_ALPINE_SHARE = 0.02
_STRAIT_WIDTH = 2

Field = NDArray[np.float64]
"""A value for each place, by row and column."""


class Land(NamedTuple):
    terrain: dict[Milepost, str]
    mainland: set[Milepost]
    islands: list[set[Milepost]]
    coast: list[Milepost]


def shape_land(cols: int, rows: int, islands: int, rng: Random) -> Land:
    """There may be fewer islands than asked for, where the coast has no room."""
    height = _height(cols, rows, rng)
    dry = (height > np.quantile(height, 1 - _LAND_SHARE)).ravel().tolist()
    mainland = connected_parts(at for at, is_dry in zip(grid(cols, rows), dry, strict=True) if is_dry)[0]
    offshore = _islands(mainland, cols, rows, islands, rng)
    mainland = connected_parts(mainland - within(set().union(*offshore), _STRAIT_WIDTH))[0]
    land = mainland.union(*offshore)
    return Land(_relief(sorted(land), cols, rows, rng), mainland, offshore, sea_coast(land, cols, rows))


def _noise(cols: int, rows: int, wavelength: float, rng: Random) -> Field:
    """Smooth hills and hollows about `wavelength` steps across, with a standard deviation near 1."""
    row, col = np.mgrid[:rows, :cols]
    y, x = row * ROW_HEIGHT / wavelength, (col + row % 2 / 2) / wavelength
    knots = [[rng.gauss() for _ in range(int(x.max()) + 2)] for _ in range(int(y.max()) + 2)]
    return np.asarray(ndimage.map_coordinates(knots, [y, x], order=3, mode="nearest"))


def _height(cols: int, rows: int, rng: Random) -> Field:
    side = min(cols, rows)
    row, col = np.mgrid[:rows, :cols]
    from_sides, from_ends = np.minimum(col, cols - 1 - col), np.minimum(row, rows - 1 - row)
    # The rim sinks into the sea, while the middle is flat enough for gulfs and lakes.
    height: Field = 3.6 * np.tanh(from_sides / (0.17 * side)) * np.tanh(from_ends / (0.17 * side))
    wavelength, strength = side / 4.5, 0.8
    while wavelength > 2:
        height += strength * _noise(cols, rows, wavelength, rng)
        wavelength, strength = wavelength / 2, strength * 0.55
    height[from_sides * from_ends == 0] = height.min()
    return height


def _islands(mainland: set[Milepost], cols: int, rows: int, count: int, rng: Random) -> list[set[Milepost]]:
    """Each island grows from a place at or just off the coast."""
    reach = 2 if min(cols, rows) < 40 else 3
    margin = 2 * reach
    centres = [
        (col, row)
        for col, row in sorted(within(sea_coast(mainland, cols, rows), reach) - mainland)
        if margin <= col < cols - margin and margin <= row < rows - margin
    ]
    islands = []
    for _ in range(count):
        if not centres:
            break
        centre = min(rng.choices(centres, k=12), key=lambda at: len(within([at], margin) & mainland))
        lobes = rng.sample(sorted(within([centre], reach)), 3)
        islands.append(within([centre], 2) | within(lobes, reach - 1))
        centres = [at for at in centres if hex_distance(at, centre) > 2 * (margin + _STRAIT_WIDTH)]
    return islands


def _relief(land: list[Milepost], cols: int, rows: int, rng: Random) -> dict[Milepost, str]:
    # The lines where smooth noise is zero wind like ranges. Rougher noise breaks them up and opens passes.
    ruggedness = -np.abs(_noise(cols, rows, 10, rng))
    ruggedness += 0.2 * _noise(cols, rows, 12, rng) + 0.16 * _noise(cols, rows, 1, rng)
    on_land = ruggedness[tuple(np.array(land).T[::-1])]
    levels = np.quantile(on_land, [1 - _MOUNTAIN_SHARE - _ALPINE_SHARE, 1 - _ALPINE_SHARE])
    marks = CLEAR, MOUNTAIN, ALPINE
    return {at: marks[level] for at, level in zip(land, np.searchsorted(levels, on_land).tolist(), strict=True)}
