"""How a board plays, measured by letting a bot play itself on it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean, pstdev

import msgspec
from msgspec import Struct

from crayonrails.actions import Discard
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.board import Board
from crayonrails.errors import BadInput
from crayonrails.events import Built, Crossed, Delivered, FerryBuilt, Moved, PickedUp, Placed, RentPaid
from crayonrails.hexgrid import Milepost
from crayonrails.log import Entry
from crayonrails.system.console import progress
from maps.summary import report

_MIN_TURNS, _MAX_TURNS = 35, 90
_MAX_DISCARDS_PER_DELIVERY = 0.6
_DOMINANCE = 3  # A good or a starting city is dominant above this multiple of an even share.
_MIN_DOMINANT_START_SHARE = 0.4
_MIN_EXPECTED_COUNT = 5  # With fewer to expect, a count says nothing.
_SIGNIFICANCE = 0.05
_MAX_NAMED = 5


class Balance(Struct, frozen=True):
    """Means are for one player in one game. Counts cover all the games, in falling order."""

    bot: str
    players: int
    games: int
    unfinished: int
    mean_turns: float | None
    turns_deviation: float | None
    wins_by_seat: list[int]
    mean_deliveries: float
    mean_discards: float
    mean_income: float
    mean_building: float
    mean_rent: float
    starts: dict[str, int]
    deliveries_by_good: dict[str, int]
    stops_by_city: dict[str, int]
    """A stop is a delivery or a pick-up."""
    findings: list[str] = []


class _Tally:
    def __init__(self, board: Board) -> None:
        self._board = board
        self.totals = Counter(deliveries=0, discards=0, income=0, building=0, rent=0)
        self.starts: Counter[str] = Counter()
        self.goods = Counter({good: 0 for good, sources in board.sources.items() if sources})
        self.cities = Counter(dict.fromkeys(board.cities, 0))

    def add(self, log: str) -> None:
        trains: dict[int, Milepost] = {}
        for line in log.rstrip("\n").split("\n")[1:]:
            entry = msgspec.json.decode(line, type=Entry)
            self.totals["discards"] += isinstance(entry.action, Discard) and not entry.refused
            for event in entry.events:
                match event:
                    case Placed(seat=seat, at=at):
                        trains[seat] = at
                        self.starts[self._board.describe(at)] += 1
                    case Moved(seat=seat, to=at) | Crossed(seat=seat, to=at):
                        trains[seat] = at
                    case PickedUp(seat=seat):
                        self.cities[self._board.describe(trains[seat])] += 1
                    case Delivered(demand=demand):
                        self.totals.update(deliveries=1, income=demand.payout)
                        self.goods[demand.good] += 1
                        self.cities[demand.city] += 1
                    case Built(price=price) | FerryBuilt(price=price):
                        self.totals["building"] += price
                    case RentPaid(amount=amount):
                        self.totals["rent"] += amount


def measure_balance(board: Board, bot: str, players: int, games: int, seed: int, workers: int | None) -> Balance:
    table = tuple(named_entrants([bot] * players))
    # Rotating identical bots would repeat the same game, so only one rotation of each deal is played.
    fixtures = schedule(board, table, games * players, seed)[::players]
    tally, records = _Tally(board), []
    with Arena(workers) as arena, progress("games", games) as advance:
        for _, record in arena.as_played(fixtures, keep_logs=True):
            if failure := next(filter(None, (player.failure for player in record.players)), None):
                raise BadInput(f"{bot} failed in game {record.game}: {failure.splitlines()[-1]}")
            tally.add(record.log or "")
            records.append(msgspec.structs.replace(record, log=None))
            advance()
    turns = [record.turns for record in records if record.winner]
    means = {name: round(total / games / players, 2) for name, total in tally.totals.items()}
    balance = Balance(
        bot=table[0].name,
        players=players,
        games=games,
        unfinished=games - len(turns),
        mean_turns=round(fmean(turns), 1) if turns else None,
        turns_deviation=round(pstdev(turns), 1) if turns else None,
        wins_by_seat=[sum(game.winner == game.players[seat].name for game in records) for seat in range(players)],
        mean_deliveries=means["deliveries"],
        mean_discards=means["discards"],
        mean_income=means["income"],
        mean_building=means["building"],
        mean_rent=means["rent"],
        starts=_ranked(tally.starts),
        deliveries_by_good=_ranked(tally.goods),
        stops_by_city=_ranked(tally.cities),
    )
    return msgspec.structs.replace(balance, findings=list(_findings(balance)))


def describe_balance(balance: Balance) -> str:
    length = f"; {balance.mean_turns:.0f} turns ± {balance.turns_deviation:.0f}" if balance.mean_turns else ""
    lines = {
        "finished": f"{balance.games - balance.unfinished} of {balance.games}{length}",
        "seat wins": ", ".join(map(str, balance.wins_by_seat)),
        "a player": f"{balance.mean_deliveries:.1f} deliveries for {balance.mean_income:.0f}, "
        f"{balance.mean_discards:.1f} discards, {balance.mean_building:.0f} on track, {balance.mean_rent:.0f} on rent",
        "starts": _leaders(balance.starts),
        "goods": _leaders(balance.deliveries_by_good),
        "cities": _leaders(balance.stops_by_city),
    }
    title = f"Balance, from {balance.bot} playing {'solo' if balance.players == 1 else f'all {balance.players} seats'}"
    findings = [f"  ! {finding}" for finding in balance.findings] or ["  Nothing stands out."]
    return "\n".join([report(title, lines), *findings])


def _findings(balance: Balance) -> Iterator[str]:
    from scipy.stats import chisquare

    if balance.unfinished:
        yield f"{balance.unfinished} games had no winner: raise start_cash or the payouts, or lower the goal"
    if balance.mean_turns and not _MIN_TURNS <= balance.mean_turns <= _MAX_TURNS:
        length, remedy = ("short", "raise") if balance.mean_turns < _MIN_TURNS else ("long", "lower")
        yield f"games are {length}, where about 55 turns is usual: {remedy} cash_to_win"
    wins = balance.wins_by_seat
    if len(wins) > 1 and sum(wins) >= _MIN_EXPECTED_COUNT * len(wins) and chisquare(wins).pvalue < _SIGNIFICANCE:
        yield f"seat {wins.index(max(wins)) + 1} of {len(wins)} wins more often than luck explains"
    if balance.mean_discards > _MAX_DISCARDS_PER_DELIVERY * balance.mean_deliveries:
        yield "players discard often, so many cards are not worth serving: try --new-cards"
    even_start, goods = 1 / len(balance.stops_by_city), balance.deliveries_by_good
    for city in _above(balance.starts, max(_DOMINANCE * even_start, _MIN_DOMINANT_START_SHARE)):
        yield f"too many trains start at {city}: give its goods a second source, or move it"
    for good in _above(goods, _DOMINANCE / max(len(goods), 1)):
        yield f"{good} is delivered over {_DOMINANCE} times as often as the average good"
    for counts, verdict in ((goods, "never delivered"), (balance.stops_by_city, "never served")):
        idle = [name for name, count in counts.items() if not count]
        if idle and sum(counts.values()) >= _MIN_EXPECTED_COUNT * len(counts):
            more = f" and {len(idle) - _MAX_NAMED} more" if len(idle) > _MAX_NAMED else ""
            yield f"{verdict}: {', '.join(idle[:_MAX_NAMED])}{more}"


def _above(counts: Mapping[str, int], share: float) -> list[str]:
    """The names whose count exceeds this share by over two standard deviations."""
    expected = share * sum(counts.values())
    return [name for name, count in counts.items() if count > expected + 2 * (expected * max(1 - share, 0)) ** 0.5]


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def _leaders(counts: Mapping[str, int]) -> str:
    if not (total := sum(counts.values())):
        return "none"
    shares = [f"{name} {count / total:.0%}" for name, count in counts.items()]
    return ", ".join(shares if len(shares) <= _MAX_NAMED else [*shares[:3], "...", *shares[-2:]])
