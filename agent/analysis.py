"""The service `adviser`: what `champion` would do now, and what a player's own choices cost."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec.structs import replace

from agent.bots.stock import Champion
from agent.htn.domain import plan_turn
from agent.htn.engine import PlanningState
from agent.htn.executor import htn_policy
from agent.htn.explain import new_plan, reasons_for
from agent.parts.part import Assembly, assemble
from agent.search.lookahead import LookAhead
from agent.search.rollout import Rollout, RolloutConfig
from agent.tours.plan import Plan
from crayonrails import Action, BadInput, Board, View
from crayonrails.actions import Resign
from crayonrails.boardfile import Card
from crayonrails.bot import OWN_BUDGET, Budget
from crayonrails.display.advice import Hint, Mistake
from crayonrails.events import Drew, TurnBegan
from crayonrails.log import Log
from crayonrails.referee.deck import random_stream
from crayonrails.replay import Replay
from crayonrails.trajectory import transitions

_SAMPLES = 24
_LEAST_LOSS = 0.5
"""In turns. A smaller loss is within what the value can tell apart."""
_MOST_MISTAKES = 10


class _Stretch(NamedTuple):
    """Actions that a player chose with the same knowledge: from a turn's start or a new card to the next."""

    entry: int
    view: View
    played: list[Action]


class ChampionAdviser:
    def __init__(self) -> None:
        Champion.warm_up()

    def hint(self, view: View) -> Hint:
        champion = _champion(view.board, OWN_BUDGET)
        champion.chooser.observe(view)
        return _advise(champion, view)[0]

    def review(self, log: Log, seat: int, progress: Callable[[float], None] | None = None) -> list[Mistake]:
        """Plays on from each stretch as it was played and as it could have been, on the same sampled cards."""
        replay = Replay(log)
        if not 0 <= seat < len(log.header.seats):
            raise BadInput(f"the game has no seat {seat}")
        champion = _champion(replay.match.game.board, Budget(samples=0))
        planner = champion.chooser
        if not isinstance(planner, LookAhead):
            raise BadInput("the review counts turns by the learned value, which knows no board like this one")
        config = RolloutConfig(
            replace(planner.settings, kept_tours=24, styles=()), partial(htn_policy, champion.spare_loads)
        )
        mistakes = []
        for entry, view, played in _stretches(replay, seat):
            planner.observe(view)
            better, plan = _advise(champion, view)
            if better.actions != played:
                futures = Rollout(config, planner, view, None, played), Rollout(config, planner, view, plan)
                if lost := _turns_lost(*futures, planner.deals(view)):
                    kept = View(view.board, view.position, view.track.copy(), seat)
                    mistakes.append(Mistake(entry, view.position.round, round(lost, 1), played, better, kept))
            if progress:
                progress(entry / len(log.entries))
        return sorted(mistakes, key=lambda mistake: -mistake.turns_lost)[:_MOST_MISTAKES]


def _champion(board: Board, budget: Budget) -> Assembly:
    champion = assemble(Champion.parts, board, random_stream(0, "adviser"), budget)
    champion.chooser.start_explaining()
    return champion


def _advise(champion: Assembly, view: View) -> tuple[Hint, Plan]:
    chooser = champion.chooser
    steps = plan_turn(PlanningState(chooser, champion.spare_loads, view, Plan(), "advice is wanted"))
    plan = new_plan(steps) or Plan()
    if plan.stops or plan.discard:
        aim = chooser.describe(view, plan)
    else:
        aim = "join the majors and win" if plan.wins else "sit out the derailment"
    actions = [step.action for step, _ in steps if step.action]
    return Hint(aim, actions, reasons_for(chooser.evaluator.graph, view, steps)), plan


def _turns_lost(played: Rollout, better: Rollout, deals: Iterator[Sequence[Card]]) -> float:
    """0 unless the loss stands clear of the luck of the samples."""
    gaps: list[float] = []
    for count in (_SAMPLES // 4, _SAMPLES - _SAMPLES // 4):
        gaps += [played.lengths(cards, 1)[0] - better.lengths(cards, 1)[0] for cards in islice(deals, count)]
        if max(gaps) < _LEAST_LOSS:
            return 0
    lost = fmean(gaps)
    return lost if lost >= max(_LEAST_LOSS, 2 * stdev(gaps) / len(gaps) ** 0.5) else 0


def _stretches(replay: Replay, seat: int) -> Iterator[_Stretch]:
    stretch = None
    for number, entry, before, look in transitions(replay):
        if entry.seat != seat or before.turn.lost or isinstance(entry.action, Resign):
            continue
        stretch = stretch or _Stretch(number, look(), [])
        stretch.played.append(entry.action)
        if replay.match.game.position.ending or any(isinstance(event, Drew | TurnBegan) for event in entry.events):
            yield stretch
            stretch = None
