"""The figures that `map` prints for a board and its deck."""

import statistics
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from crayonrails.board import Board
from maps.hauls import BY_PRICE, BY_STEPS, PayoutLine, measure_hauls
from maps.serialize import TERRAIN_NAMES


class PayoutFit(Struct, frozen=True):
    """The least-squares line payout = base + rate × distance."""

    base: float
    rate: float
    r_squared: float
    mean_distance: float
    share_of_usual: float
    """The deck's mean payout, over the usual payout for the same distances."""


class DeckSummary(Struct, frozen=True):
    cards: int
    least_payout: int
    mean_payout: float
    most_payout: int
    payout_deviation: float
    opening_cards: int
    """The cards with a demand whose track the starting cash pays for."""
    by_price: PayoutFit | None
    by_steps: PayoutFit | None
    """A fit is None if all the distances or all the payouts are equal."""


class BoardSummary(Struct, frozen=True):
    name: str
    columns: int
    rows: int
    mileposts: int
    terrain: dict[str, float]
    cities: dict[str, int]
    goods: int
    chips: int
    crossings: dict[str, int]
    ferries: int
    events: int
    deck: DeckSummary


def summarise(board: Board) -> BoardSummary:
    file = board.file
    marks = Counter(board.terrain.values())
    sizes = Counter[str](city.size for city in file.cities)
    waters = Counter[str](kind for _, kind in {(crossing.name, crossing.kind) for crossing in file.crossings})
    return BoardSummary(
        name=board.name,
        columns=max(map(len, file.terrain)),
        rows=len(file.terrain),
        mileposts=len(board.terrain),
        terrain={name: round(marks[mark] / len(board.terrain), 4) for mark, name in TERRAIN_NAMES.items()},
        cities={size: sizes[size] for size in ("major", "medium", "small")},
        goods=len(file.chips),
        chips=sum(file.chips.values()),
        crossings={kind: waters[kind] for kind in ("river", "lake", "inlet")},
        ferries=len(file.ferries),
        events=len(file.events),
        deck=_summarise_deck(board),
    )


def describe(summary: BoardSummary) -> str:
    deck = summary.deck
    lines = {
        "mileposts": f"{summary.mileposts:,} on {summary.columns} columns and {summary.rows} rows",
        "terrain": ", ".join(f"{share:.1%} {name}" for name, share in summary.terrain.items()),
        "cities": f"{sum(summary.cities.values())}: {_counts(summary.cities)}",
        "goods": f"{summary.goods}, with {summary.chips} chips",
        "crossings": _counts(summary.crossings | {"ferry": summary.ferries}),
        "cards": f"{deck.cards} demand, {summary.events} event; {deck.opening_cards} can open a game",
        "payouts": f"{deck.least_payout} to {deck.most_payout}, mean {deck.mean_payout:.1f}, "
        f"standard deviation {deck.payout_deviation:.1f}",
        "by price": _describe_fit(deck.by_price, "price"),
        "by steps": _describe_fit(deck.by_steps, "steps"),
    }
    return report(f"{summary.name} is a valid board", lines)


def report(title: str, lines: dict[str, str]) -> str:
    return "\n".join([title, *(f"  {key:<10} {text}" for key, text in lines.items())])


def _summarise_deck(board: Board) -> DeckSummary:
    hauls = measure_hauls(board)
    by_card = [[hauls[demand.good, demand.city] for demand in card] for card in board.file.cards]
    payouts = [demand.payout for card in board.file.cards for demand in card]
    return DeckSummary(
        cards=len(by_card),
        least_payout=min(payouts),
        mean_payout=round(statistics.fmean(payouts), 2),
        most_payout=max(payouts),
        payout_deviation=round(statistics.pstdev(payouts), 2),
        opening_cards=sum(any(haul.can_open(board) for haul in card) for card in by_card),
        by_price=_fit([haul.price for card in by_card for haul in card], payouts, BY_PRICE),
        by_steps=_fit([haul.steps for card in by_card for haul in card], payouts, BY_STEPS),
    )


def _fit(distances: Sequence[int], payouts: Sequence[int], usual: PayoutLine) -> PayoutFit | None:
    if len(set(distances)) == 1 or len(set(payouts)) == 1:
        return None
    rate, base = statistics.linear_regression(distances, payouts)
    mean_distance = statistics.fmean(distances)
    return PayoutFit(
        base=round(base, 2),
        rate=round(rate, 3),
        r_squared=round(statistics.correlation(distances, payouts) ** 2, 3),
        mean_distance=round(mean_distance, 2),
        share_of_usual=round(statistics.fmean(payouts) / usual.at(mean_distance), 3),
    )


def _describe_fit(fit: PayoutFit | None, distance: str) -> str:
    if fit is None:
        return "too little variety for a fit"
    return (
        f"payout = {fit.base:.1f} {'-' if fit.rate < 0 else '+'} {abs(fit.rate):.2f} × {distance} "
        f"(R² {fit.r_squared:.2f}), {fit.share_of_usual:.0%} of the usual pay"
    )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())
