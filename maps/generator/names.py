"""Invented names for places, and the goods that they trade."""

from collections.abc import Iterator
from itertools import product
from random import Random

_FIRST = """Al Ar Bel Bran Cal Cor Dal Dun El Esk Fal Fen Gal Glen Hal Hol Il Jor Kel Kin Lan Lor Mar Mor Nor Ol Os Pel
    Quen Ros Sal Sel Tam Tor Ul Val Ver Wen Yar Zel"""
_MIDDLE = "a e i o en ing"
_LAST = "bury by cott dale den field ford gate ham holm ley low mere mont ness stead ton vik wick worth"
_GOODS = """Amber Apples Barley Beer Books Bricks Cattle Cement Cheese Clocks Cloth Coal Cocoa Copper Cotton Dyes
    Engines Fish Flax Furs Glass Gold Honey Horses Iron Leather Marble Oil Olives Paper Pottery Rice Salt Silk Spices
    Steel Tea Timber Wine Wool"""

GOODS = tuple(_GOODS.split())


def place_names(rng: Random) -> Iterator[str]:
    """Over five thousand different names, the shorter ones first."""
    for parts in ((_FIRST, _LAST), (_FIRST, _MIDDLE, _LAST)):
        names = sorted({"".join(syllables) for syllables in product(*map(str.split, parts))})
        yield from rng.sample(names, len(names))
