"""Plays many games between bots, and compares the bots."""

from crayonrails.arena.bradley_terry import Rating, ratings
from crayonrails.arena.entrants import Entrant, named_entrants
from crayonrails.arena.fixtures import Fixture, load_decks, schedule
from crayonrails.arena.paired_tests import Comparison, comparisons
from crayonrails.arena.play import GameRecord, SeatRecord
from crayonrails.arena.report import BotSummary, standings
from crayonrails.arena.runner import Arena

__all__ = [
    "Arena",
    "BotSummary",
    "Comparison",
    "Entrant",
    "Fixture",
    "GameRecord",
    "Rating",
    "SeatRecord",
    "comparisons",
    "load_decks",
    "named_entrants",
    "ratings",
    "schedule",
    "standings",
]
