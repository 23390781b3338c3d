"""Paired tests between bots, deal by deal."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal

from msgspec import Struct

from crayonrails.arena.deals import by_deal, meetings, solo_games
from crayonrails.arena.intervals import CONFIDENCE, Interval, mean_interval, share_interval
from crayonrails.arena.play import GameRecord

Measure = Literal["wins", "turns"]


class Comparison(Struct, frozen=True):
    """`lead` is the first bot's mean lead in a deal: in turns for solo games, or else in finishing ahead.

    `better` names a bot if the signed-rank test's two-sided `p_value` is below 0.05.
    """

    first: str
    second: str
    deals: int
    measure: Measure
    lead: float
    lead_interval: Interval | None
    p_value: float
    better: str | None


def comparisons(names: Sequence[str], records: Sequence[GameRecord], turn_limit: int) -> list[Comparison]:
    """Compares each pair of bots that shared a deal. An unwon solo game counts as `turn_limit` + 1 turns."""
    deals = by_deal(records)
    met, solo = [meetings(deal) for deal in deals], [solo_games(deal) for deal in deals]
    all_solo = all(len(game.players) == 1 for game in records)
    found = []
    for first, second in combinations(names, 2):
        paired = [(games[first], games[second]) for games in solo if first in games and second in games]
        # Turns say nothing of a deal that neither bot won.
        decided = sum(any(game.winner is not None for game in own + other) for own, other in paired)
        if all_solo and paired and 2 * decided >= len(paired):
            leads = [_turns(other, turn_limit) - _turns(own, turn_limit) for own, other in paired]
            interval = (raw := mean_interval(leads)) and (max(raw[0], -turn_limit), min(raw[1], turn_limit))
            found.append(_compared(first, second, "turns", leads, interval))
        elif scores := [_known(deal[first, second]) for deal in met if (first, second) in deal]:
            leads = [2 * sum(deal) - len(deal) for deal in scores]
            games, share = fmean(map(len, scores)), share_interval(scores)
            interval = share and (games * (2 * share[0] - 1), games * (2 * share[1] - 1))
            found.append(_compared(first, second, "wins", leads, interval))
    return found


def _compared(first: str, second: str, measure: Measure, leads: list[float], interval: Interval | None) -> Comparison:
    lead, p_value = fmean(leads), _p_value(leads)
    better = None if p_value >= 1 - CONFIDENCE else first if lead > 0 else second
    return Comparison(first, second, len(leads), measure, lead, interval, p_value, better)


def _turns(games: list[GameRecord], turn_limit: int) -> float:
    return fmean(turn_limit + 1 if game.winner is None else game.turns for game in games)


def _known(scores: list[float | None]) -> list[float]:
    return [0.5 if score is None else score for score in scores]


def _p_value(leads: list[float]) -> float:
    decided = [lead for lead in leads if lead]
    if len(decided) < 2 or not sum(decided):
        return 1.0
    from scipy.stats import wilcoxon

    # Tested on the side of the mean, so that the verdict never contradicts the lead beside it.
    one_sided = wilcoxon(decided, alternative="greater" if sum(decided) > 0 else "less").pvalue
    return min(2 * float(one_sided), 1.0)
