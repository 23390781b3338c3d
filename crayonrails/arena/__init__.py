"""Many games between bots, and what they show."""

from crayonrails.arena.bradley_terry import Rating, ratings
from crayonrails.arena.entrants import Entrant, named_entrants
from crayonrails.arena.fixtures import Fixture, load_decks, schedule
from crayonrails.arena.paired_tests import Comparison, comparisons
from crayonrails.arena.play import GameRecord, SeatRecord
from crayonrails.arena.runner import Arena
from crayonrails.arena.totals import Standing, standings

__all__ = [
    "Arena",
    "Comparison",
    "Entrant",
    "Fixture",
    "GameRecord",
    "Rating",
    "SeatRecord",
    "Standing",
    "comparisons",
    "load_decks",
    "named_entrants",
    "ratings",
    "schedule",
    "standings",
]
