"""How each shipped model is made."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from agent.core.value import ValueWeights
from agent.papers.classic.bot import ByPhase
from agent.papers.classic.chooser import MOST_WEIGHT, Phases, Preference
from agent.papers.classic.fit_selector import fit_selector
from agent.papers.classic.search_samples import Searches, sample_searches
from agent.papers.neural.self_play import generations
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.training.boards import seats_for, variation_of, varied_board
from agent.training.fit_value import fit_value
from agent.training.pool import Pool
from agent.training.tune import Constants, tune
from agent.training.value_games import Trajectories, self_play
from crayonrails import Board
from crayonrails.local import play_game
from crayonrails.referee.deck import random_stream
from crayonrails.rules import MAX_PLAYERS
from crayonrails.system.console import note

_ROUNDS = (
    {"solo": 0.12},
    {"solo": 0.28, "also": 0.1},
    {"solo": 0.4, "also": 0.2},
    {"rivals": 0.2, "also": 0.3},
)
"""The shares of the value's games. Those on the boards of `TrainingConfig.also` come on top."""
_GAMES_A_BOARD = 40
_FACTORS = {"richness": 0.2, "approach": 0.35, "new_track": 0.6}
_SPREADS = _FACTORS | {
    "remoteness": 0.5,
    "track_price": 0.35,
    "major_credit": 0.4,
    "surplus_discount": 0.5,
    "grouping": 0.25,
    "pairing": 1.0,
}
"""How far the tuner first varies each field of `Preference`. A factor is varied by its logarithm."""
_TREND_SPREAD = 0.7
"""The same for a field's change from one phase to the next, as a share of its spread."""


class TrainingConfig(NamedTuple):
    """`own_board` is None for the varied generated boards."""

    own_board: Board | None
    games: int
    seed: int
    also: tuple[Board, ...] = ()
    """Boards that the value learns from beside the others."""
    broad: bool = False

    def board(self, index: int, events: bool = False) -> Board:
        return self.own_board or _varied_board(self.seed, index, events, self.broad)

    def deal(self, *purpose: object) -> int:
        return random_stream(self.seed, "deal", *purpose).getrandbits(64)


_varied_board = lru_cache(maxsize=8)(varied_board)


def train_selector(course: TrainingConfig, pool: Pool) -> object:
    jobs = [partial(_searches, course, index) for index in range(math.ceil(course.games / MAX_PLAYERS))]
    return fit_selector(Searches.joined(pool.run("boards", jobs)))


def _searches(course: TrainingConfig, index: int) -> Searches:
    return sample_searches([course.board(index)] * MAX_PLAYERS, course.deal("selector", index))


def train_phases(course: TrainingConfig, pool: Pool) -> object:
    spreads = _SPREADS | {f"{name}.trend": _TREND_SPREAD * spread for name, spread in _SPREADS.items()}
    return _phases(tune(partial(_classic_turns, course), spreads, course.games, course.seed, pool))


def _phases(constants: Constants) -> Phases:
    """Each field has a level and a trend of either sign, so that all phases share what the noisy games teach.

    All zeros give the untrained chooser.
    """

    def preference(from_middle: int) -> Preference:
        values = {name: constants[name] + from_middle * constants[f"{name}.trend"] for name in _SPREADS}
        values |= {name: math.exp(values[name]) for name in _FACTORS}
        return Preference(
            **{
                name: round(min(value, 1.0 if name == "surplus_discount" else MOST_WEIGHT), 3)
                for name, value in values.items()
            }
        )

    return Phases(*map(preference, (-1, 0, 1)))


def _classic_turns(course: TrainingConfig, candidates: list[Constants], deal: int) -> list[int]:
    """The router is the plain one, so that the result does not depend on the selector's weights."""
    board, seed = course.board(deal // 2), course.deal("phases", deal)
    classics = (partial(PlanningBot, AStar(), ByPhase(_phases(constants))) for constants in candidates)
    return [play_game(board, [make() for _ in range(seats_for(board, 1))], seed).round for make in classics]


def train_value(course: TrainingConfig, pool: Pool) -> object:
    """The formula plays the first round, and each later one is played by the fit so far."""
    weights: ValueWeights | None = None
    played: list[Trajectories] = []
    for number, shares in enumerate(_ROUNDS, 1):
        jobs: list[Callable[[], Trajectories]] = []
        for kind, share in shares.items():
            games = math.ceil(share * course.games) if kind != "also" or course.also else 0
            for first in range(0, games, _GAMES_A_BOARD):
                batch = min(games - first, _GAMES_A_BOARD)
                jobs.append(partial(_decisions, course, weights, kind, len(played) + len(jobs), batch))
        played += pool.run(f"round {number} of {len(_ROUNDS)}", jobs)
        note(f"Fitting {sum(len(batch.ends) for batch in played):,} decisions")
        weights = fit_value(played, course.seed)
    return weights


def train_broad_value(course: TrainingConfig, pool: Pool) -> object:
    return train_value(course._replace(also=(), broad=True), pool)


def _decisions(course: TrainingConfig, weights: ValueWeights | None, kind: str, index: int, games: int) -> Trajectories:
    """`games` counts each seat's."""
    players = 1
    if kind == "also":
        board = variation_of(course.also[index % len(course.also)], course.seed, index)
    elif kind == "rivals":
        board = course.board(index, events=True)
        players = (2, 4, 4, 5)[index % 4]
    else:
        board = course.board(index)
    seeds = [course.deal("value", index, game) for game in range(math.ceil(games / players))]
    return self_play(board, weights, seeds, seats_for(board, players))


def train_neural(course: TrainingConfig, pool: Pool) -> object:
    *_, (_, weights) = generations(course.board, course.games, course.seed, pool)
    return weights


class Trainer(NamedTuple):
    train: Callable[[TrainingConfig, Pool], object]
    games: int
    """Unless the user asks for another number."""


TRAINERS = {
    "selector": Trainer(train_selector, 150),
    "phases": Trainer(train_phases, 8000),
    "value": Trainer(train_value, 8000),
    "broad-value": Trainer(train_broad_value, 6000),
    "neural": Trainer(train_neural, 4800),
}
