"""Plays whole games with bots made from parts, for the tests of `fuzzy` and `neural`."""

import io
from functools import cache

import msgspec

from agent.papers.neural.offers import INPUTS
from agent.papers.neural.weights import PHASES, NeuralWeights, untrained
from agent.parts.choosers import Tours
from agent.parts.knowledge import SparesByPayout
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from crayonrails import load_board
from crayonrails.bot import seat_bot
from crayonrails.local import play_out
from crayonrails.log import Seat, parse_log
from crayonrails.match import Match


@cache
def small_board():
    return load_board("generated:3:36x36")


def on_plain(*choosers):
    return PlanningBot(AStar(), SparesByPayout(), *(choosers or [Tours()]))


def log_text(bots, seed=0, board=None, explain=None):
    """Fails unless the game is won with no refusal. `explain` hears the first seat."""
    text = io.StringIO()
    seats = [Seat(f"player {seat}", "test") for seat in range(len(bots))]
    match = Match.begin(board or small_board(), seats, seed, log=text)
    drivers = play_out(match, [seat_bot(bot, seed, seat, None if seat else explain) for seat, bot in enumerate(bots)])
    assert [driver.failure for driver in drivers] == [None] * len(bots)
    assert (match.result().ending, sum(match.refused_actions)) == ("goal", 0)
    return text.getvalue()


def events_of(bots, seed=0, **more):
    return [event for _, entry in parse_log(log_text(bots, seed, **more).encode()).entries for event in entry.events]


def leaning(**offsets):
    """Weights that give every option of a question one score: `early_upgrade=5`. The others decline."""
    weights = msgspec.to_builtins(untrained(0))
    for phase in PHASES:
        for question in INPUTS:
            weights["networks"][phase][question]["offset"] = offsets.get(f"{phase}_{question}", -5.0)
    return msgspec.convert(weights, NeuralWeights)
