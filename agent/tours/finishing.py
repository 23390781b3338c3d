"""The tour that ends the game. Only whole turns count then, and the majors must be joined from what it leaves."""

import math

import numpy as np

from agent.tours.option import Option
from agent.tours.scoring import WIN_MARGIN, Scorer, Scores
from agent.tours.surveyor import Survey
from agent.tours.timeline import forecast

_WINS_CHECKED = 4
_BEST_SHORTCUT = 0.7
"""No other route is likely to take less than this share of a tour's time."""


def quickest_win(survey: Survey, scorer: Scorer, scores: Scores, to_beat: float) -> Option | None:
    """The quickest tour that is sure to win, by the exact price of joining the majors after it."""
    if not (hopeful := _may_win(survey, scorer, scores)):
        return None
    surveyor, view, now = scorer.decision.surveyor, scorer.decision.view, scorer.clock
    surplus, course = survey.gain - scorer.to_earn, surveyor.course(view)
    finished = forecast(course, survey.layouts, survey.duties, survey.begin, scores.joining, now).finished
    hopeful.sort(key=lambda index: (finished[index], scores.joining[index] - surplus[index]))
    sure = [index for index in hopeful[_WINS_CHECKED:] if surplus[index] >= scores.joining[index] + WIN_MARGIN]
    winner = None
    for index in hopeful[:_WINS_CHECKED] + sure[:1]:
        if scorer.win_worth(int(finished[index])) <= to_beat:
            break
        plan = surveyor.plan(survey, index)
        joining = surveyor.joining(view, plan.sections)
        if joining is not None and surveyor.price(joining) <= surplus[index]:
            plan = plan._replace(sections=np.concatenate((plan.sections, joining)), wins=True)
            turns = int(surveyor.time(view, plan, now).finished[0])
            if (score := scorer.win_worth(turns)) > to_beat:
                winner, to_beat = Option(float(score), plan, int(survey.gain[index])), score
    return winner


def win_sooner(survey: Survey, scorer: Scorer, scores: Scores, to_beat: float) -> Option | None:
    """A win by other routes than the survey's: spare cash may buy a shortcut, and a cheaper way may be just enough."""
    surveyor, settings, view = scorer.decision[:3]
    arrival = survey.forecast.reached[:, -1]
    quickest = sorted(_may_win(survey, scorer, scores), key=arrival.__getitem__)[: settings.finishing_tours]
    winner = None
    for style in settings.finishing_styles:
        quickest = [tour for tour in quickest if scorer.win_worth(math.ceil(_BEST_SHORTCUT * arrival[tour])) > to_beat]
        if not quickest:
            break
        relaid = surveyor.survey(view, survey.hauls, survey.tours[quickest], survey.origins[quickest], style)
        if sooner := quickest_win(relaid, scorer, scorer.scores(relaid), to_beat):
            winner, to_beat = sooner, sooner.score
    return winner


def _may_win(survey: Survey, scorer: Scorer, scores: Scores) -> list[int]:
    tours: list[int] = np.flatnonzero(
        survey.funded & (survey.gain - scorer.to_earn + WIN_MARGIN >= scores.joining)
    ).tolist()
    return tours
