"""Hints and game reviews: what `champion` would do now, and how many turns a player's own decisions cost.

Both see only what the player saw. Both think for seconds, so keep them off an event loop.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from statistics import fmean, stdev

from agent.bots.stock import Champion
from agent.htn.domain import plan_turn
from agent.htn.engine import PlanningState
from agent.htn.explain import new_plan, reasons_for
from agent.parts.part import Assembly, assemble
from agent.search.lookahead import LookAhead
from agent.search.rollout import Rollout
from agent.tours.plan import Plan
from crayonrails import Action, BadInput, Board, View
from crayonrails.actions import Deliver, EndTurn, Resign
from crayonrails.bot import OWN_BUDGET, Budget
from crayonrails.errors import Refusal
from crayonrails.events import Drew, TurnBegan
from crayonrails.graph.arrays import Ints
from crayonrails.log import Entry, Log
from crayonrails.messages import Advice, Lesson
from crayonrails.narration import describe_entry, nearby
from crayonrails.referee.deck import random_stream
from crayonrails.replay import Replay
from crayonrails.trajectory import transitions

_SAMPLES = 24
_MIN_TURNS_LOST = 0.5
"""A smaller loss is within the error of the learned value."""
_MAX_LESSONS = 10

warm_up = cache(Champion.warm_up)


def hint(view: View, names: Sequence[str]) -> Advice:
    """`view` is that of the seat on turn, with all the game's events so far as its `news`."""
    champion = _champion(view.board, OWN_BUDGET)
    champion.chooser.observe(view)
    return _advise(champion, view, names)[0]


def review(log: Log, seat: int, progress: Callable[[float], None] | None = None) -> list[Lesson]:
    """A player's costliest decisions, worst first. `progress` gets the share done, and may raise to stop the work.

    Each decision is rolled out as it was made and as `champion` would have made it, on the same sampled cards.
    """
    replay, names = Replay(log), [player.name for player in log.header.seats]
    if not 0 <= seat < len(names):
        raise BadInput(f"the game has no seat {seat}")
    champion = _champion(replay.match.game.board, Budget(samples=0))
    planner = champion.chooser
    if not isinstance(planner, LookAhead):
        raise BadInput("the review counts turns by the learned value, which knows no board like this one")
    config = replace(planner.config, kept_tours=24)
    lessons = []
    for step, view, played in _decisions(replay, seat):
        planner.observe(view)
        better, plan = _advise(champion, view, names)
        if better.actions != played:
            rollouts = Rollout(config, planner, view, None, played), Rollout(config, planner, view, plan)
            if lost := _turns_lost(*rollouts, planner.deals(view)):
                story = _narrate(view, names, played)
                lessons.append(Lesson(step, view.position.round, round(lost, 1), played, story, better))
        if progress:
            progress(step / len(log.entries))
    return sorted(lessons, key=lambda lesson: -lesson.turns_lost)[:_MAX_LESSONS]


def _champion(board: Board, budget: Budget) -> Assembly:
    warm_up()
    champion = assemble(Champion.parts, board, random_stream(0, "adviser"), budget)
    champion.chooser.start_explaining()
    return champion


def _advise(champion: Assembly, view: View, names: Sequence[str]) -> tuple[Advice, Plan]:
    chooser = champion.chooser
    steps = plan_turn(PlanningState(chooser, champion.spare_loads, view, Plan(), "advice is wanted"))
    plan = new_plan(steps) or Plan()
    if plan.stops or plan.discard:
        aim = chooser.describe(view, plan)
    else:
        aim = "join the majors and win" if plan.wins else "sit out the derailment"
    actions = [step.action for step, _ in steps if step.action]
    return Advice(aim, actions, _narrate(view, names, actions), reasons_for(chooser.evaluator.graph, view, steps)), plan


def _turns_lost(played: Rollout, better: Rollout, deals: Iterator[Ints]) -> float:
    """The mean difference between paired rollouts, or 0 unless it is at least two standard errors."""
    gaps: list[float] = []
    for count in (_SAMPLES // 4, _SAMPLES - _SAMPLES // 4):
        gaps += [played.lengths(cards, 1)[0] - better.lengths(cards, 1)[0] for cards in islice(deals, count)]
        if max(gaps) < _MIN_TURNS_LOST:
            return 0
    lost = fmean(gaps)
    return lost if lost >= max(_MIN_TURNS_LOST, 2 * stdev(gaps) / len(gaps) ** 0.5) else 0


def _decisions(replay: Replay, seat: int) -> Iterator[tuple[int, View, list[Action]]]:
    """Each run of actions from a turn's start or a new card to the next, with the step and the view at its start."""
    played: list[Action] = []
    for number, entry, before, get_view in transitions(replay):
        if entry.seat != seat or before.turn.lost or isinstance(entry.action, Resign):
            continue
        if not played:
            step, view = number, get_view()
        played.append(entry.action)
        if replay.match.game.position.ending or any(isinstance(event, Drew | TurnBegan) for event in entry.events):
            yield step, view, played
            played = []


def _narrate(view: View, names: Sequence[str], actions: Sequence[Action]) -> str:
    phrases: list[str] = []
    for action in actions:
        try:
            after = view.after(action)
        except Refusal:
            break
        entry = Entry(view.seat, action, list(after.news))
        phrases += describe_entry(view.board, names, view.position.turn, entry, nearby)
        if isinstance(action, EndTurn):
            phrases.append("ends the turn")
        if isinstance(action, Deliver):
            break
        view = after
    return ", ".join(phrases)
