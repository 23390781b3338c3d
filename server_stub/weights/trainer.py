"""Retrains the current weights on the uploaded games, and publishes the result only if it plays better."""

import logging
import secrets
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from agent.models.store import weights_path
from agent.papers.neural.chooser import Answer
from agent.papers.neural.from_logs import histories
from agent.papers.neural.service.messages import Trial
from agent.papers.neural.train import DEFAULT_THRESHOLD, examples, fit, neural_with
from agent.papers.neural.weights import NeuralWeights, read_weights
from agent.training.boards import varied_board
from agent.training.self_play import batches
from crayonrails.arena import Arena, Entrant, GameRecord, comparisons, schedule
from crayonrails.errors import BadInput
from crayonrails.log import read_log
from crayonrails.system.files import located, parse_json
from server_stub.weights.store import RetrainState, WeightsStore

logger = logging.getLogger(__name__)

_MAX_REFINEMENTS = 3
_REFINEMENT = 0.25
"""With no new game, each retraining multiplies the fit's threshold by this."""
_DEALS_A_BOARD = 20


class RetrainResult(Struct, frozen=True):
    """`version` is the current one afterwards. `trial` is null if the weights did not change."""

    version: int
    published: bool
    games: int
    trial: Trial | None

    def __str__(self) -> str:
        verdict = f"Published version {self.version}" if self.published else f"Version {self.version} stays"
        if self.trial is None:
            return f"{verdict}: the uploads did not change the weights"
        lead = f"{self.trial.turns_saved:.2f} turns on {self.trial.deals} deals (p = {self.trial.p_value:.3f})"
        return f"{verdict}: the retrained weights saved {lead}"


class Retrainer:
    def __init__(self, store: WeightsStore, deals: int) -> None:
        self._store, self._deals = store, deals
        self._examples: dict[Path, list[Answer]] = {}

    def current(self) -> tuple[int, NeuralWeights]:
        """Returns the current version's number and weights. A new store starts with the weights that `neural` plays."""
        if not self._store.numbers():
            self._store.publish(1, _text(read_weights(weights_path("neural"))))
        release = self._store.release()
        with located(f"{self._store.folder}: version {release.version.number}"):
            return release.version.number, parse_json(release.weights, NeuralWeights)

    def is_due(self, batch: int, idle: bool) -> bool:
        """True after a `batch` of new games. An idle service also takes up fewer, or refines its last fit."""
        progress, games = self._store.progress(), len(self._store.games())
        new = games - progress.games
        return new >= batch or (idle and games > 0 and (new != 0 or progress.refinements < _MAX_REFINEMENTS))

    def retrain(self) -> RetrainResult:
        games, progress = self._store.games(), self._store.progress()
        if not games:
            raise BadInput(f"{self._store.folder} holds no uploaded game to learn from")
        number, current = self.current()
        refinements = min(progress.refinements + 1, _MAX_REFINEMENTS) if len(games) == progress.games else 0
        self._examples = {log: self._examples[log] if log in self._examples else _examples_in(log) for log in games}
        answers = [answer for each in self._examples.values() for answer in each]
        candidate = fit(current, answers, DEFAULT_THRESHOLD * _REFINEMENT**refinements)
        # No uploader can know these deals, and no earlier candidate was chosen on them.
        trial = paired_test(candidate, current, self._deals, secrets.randbits(32)) if candidate != current else None
        published = bool(trial and trial.won and self._store.publish(number + 1, _text(candidate), len(games), trial))
        self._store.save_progress(RetrainState(1, len(games), refinements))
        return RetrainResult(number + published, published, len(games), trial)


def paired_test(candidate: NeuralWeights, current: NeuralWeights, deals: int, seed: int) -> Trial:
    """Both play each deal solo, on generated boards that `seed` picks."""
    pair = [Entrant("candidate", partial(neural_with, candidate)), Entrant("current", partial(neural_with, current))]
    records: list[GameRecord] = []
    for index, batch in enumerate(batches(range(deals), _DEALS_A_BOARD)):
        board = varied_board(seed, index, events=True)
        records += Arena(0).play(schedule(board, pair, 2 * len(batch), seed + index, seats=1))
    (test,) = comparisons(["candidate", "current"], records, board.rules.turn_limit)
    return Trial(seed, test.deals, round(test.lead, 3), round(test.p_value, 6), test.better == "candidate")


def _text(weights: NeuralWeights) -> str:
    return msgspec.json.encode(weights).decode()


def _examples_in(path: Path) -> list[Answer]:
    try:
        return examples(histories(read_log(path)))
    except Exception as error:  # One user's odd board must not end the learning for all.
        logger.warning("%s teaches nothing: %.300s", path, str(error).removeprefix(f"{path}: "))
        return []
