"""Finds the tour that wins the game. Only whole turns count then, and the tour must pay for joining the majors."""

import math

import numpy as np

from agent.core.timeline import simulate_tours
from agent.tours.evaluator import TourBatch
from agent.tours.plan import Option
from agent.tours.scorer import WIN_MARGIN, Scorer, Scores

_WINS_CHECKED = 4
_BEST_SHORTCUT = 0.7
"""No other route is likely to take less than this share of a tour's time."""


def quickest_win(batch: TourBatch, scorer: Scorer, scores: Scores, to_beat: float) -> Option | None:
    """Returns the quickest tour that is sure to win, by the exact price of joining the majors after it."""
    if not (candidates := _may_win(batch, scorer, scores)):
        return None
    evaluator, view, turn = scorer.decision.evaluator, scorer.decision.view, scorer.turn
    surplus, conditions = batch.gain - scorer.to_earn, evaluator.conditions(view)
    finished = simulate_tours(conditions, batch.paths, batch.stop_arrays, batch.begin, scores.joining, turn).finished
    candidates.sort(key=lambda index: (finished[index], scores.joining[index] - surplus[index]))
    sure = [index for index in candidates[_WINS_CHECKED:] if surplus[index] >= scores.joining[index] + WIN_MARGIN]
    winner = None
    for index in candidates[:_WINS_CHECKED] + sure[:1]:
        if scorer.win_worth(int(finished[index])) <= to_beat:
            break
        plan = evaluator.plan(batch, index)
        joining = evaluator.sections_to_join(view, plan.sections)
        if joining is not None and evaluator.price(joining) <= surplus[index]:
            plan = plan._replace(sections=np.concatenate((plan.sections, joining)), wins=True)
            turns = int(evaluator.simulate(view, plan, turn).finished[0])
            if (score := scorer.win_worth(turns)) > to_beat:
                winner, to_beat = Option(float(score), plan, int(batch.gain[index])), score
    return winner


def win_sooner(batch: TourBatch, scorer: Scorer, scores: Scores, to_beat: float) -> Option | None:
    """Routes the likely wins again, since spare cash may buy a shortcut and a cheaper route may just suffice."""
    evaluator, settings, view = scorer.decision[:3]
    arrival = batch.forecast.reached[:, -1]
    quickest = sorted(_may_win(batch, scorer, scores), key=arrival.__getitem__)[: settings.finishing_tours]
    winner = None
    for style in settings.finishing_styles:
        quickest = [tour for tour in quickest if scorer.win_worth(math.ceil(_BEST_SHORTCUT * arrival[tour])) > to_beat]
        if not quickest:
            break
        rerouted = evaluator.evaluate(view, batch.hauls, batch.tours[quickest], batch.origins[quickest], style)
        if sooner := quickest_win(rerouted, scorer, scorer.scores(rerouted), to_beat):
            winner, to_beat = sooner, sooner.score
    return winner


def _may_win(batch: TourBatch, scorer: Scorer, scores: Scores) -> list[int]:
    tours: list[int] = np.flatnonzero(
        batch.funded & (batch.gain - scorer.to_earn + WIN_MARGIN >= scores.joining)
    ).tolist()
    return tours
