"""The service `weights-learner`: what the weights service needs done with the networks."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from agent.models.store import weights_path
from agent.papers.neural.dataset import Choice, lessons
from agent.papers.neural.fit import USUAL_THRESHOLD, fit
from agent.papers.neural.from_logs import careers
from agent.papers.neural.self_play import neural_with
from agent.papers.neural.service.learner import Trial
from agent.papers.neural.weights import NeuralWeights, read_weights
from agent.training.boards import varied_board
from crayonrails.arena import Arena, Entrant, GameRecord, comparisons, schedule
from crayonrails.log import read_log
from crayonrails.system.files import parse_json

logger = logging.getLogger(__name__)

_DEALS_A_BOARD = 20
_REFINEMENT = 0.25


class NeuralLearner:
    def __init__(self) -> None:
        self._lessons: dict[Path, list[Choice]] = {}

    def first_weights(self) -> str:
        return _text(read_weights(weights_path("neural")))

    def check(self, weights: str) -> None:
        parse_json(weights, NeuralWeights)

    def retrain(self, weights: str, logs: Sequence[Path], refinements: int) -> str:
        self._lessons = {path: self._lessons[path] if path in self._lessons else _lessons_in(path) for path in logs}
        choices = [choice for taught in self._lessons.values() for choice in taught]
        threshold = USUAL_THRESHOLD * _REFINEMENT**refinements
        return _text(fit(parse_json(weights, NeuralWeights), choices, threshold))

    def trial(self, candidate: str, current: str, deals: int, seed: int) -> Trial:
        """Both play each deal solo, on generated boards that `seed` picks."""
        texts = {"candidate": candidate, "current": current}
        pair = [Entrant(name, partial(neural_with, parse_json(text, NeuralWeights))) for name, text in texts.items()]
        records: list[GameRecord] = []
        for index in range(math.ceil(deals / _DEALS_A_BOARD)):
            board, count = varied_board(seed, index, events=True), min(deals - index * _DEALS_A_BOARD, _DEALS_A_BOARD)
            with Arena(0) as arena:
                records += arena.play(schedule(board, pair, 2 * count, seed + index, seats=1))
        (test,) = comparisons(list(texts), records, board.rules.turn_limit)
        return Trial(seed, test.deals, round(test.lead, 3), round(test.p_value, 6), test.better == "candidate")


def _text(weights: NeuralWeights) -> str:
    return msgspec.json.encode(weights).decode()


def _lessons_in(path: Path) -> list[Choice]:
    try:
        return lessons(careers(read_log(path)))
    except Exception as error:  # One user's odd board must not end the learning for all.
        logger.warning("%s teaches nothing: %.300s", path, str(error).removeprefix(f"{path}: "))
        return []
