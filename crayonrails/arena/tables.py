"""Formats a report as text and as CSV."""

import csv
import io

from crayonrails.arena.deals import by_deal
from crayonrails.arena.intervals import MIN_DEALS, Interval
from crayonrails.arena.paired_tests import Comparison
from crayonrails.arena.report import Report
from crayonrails.system.console import print_table, printable_line, say

_CSV_HEADINGS = (
    "game seed deck seat bot won turns ending cash refused_actions think_seconds forfeited place cash_needed"
)


def print_report(report: Report) -> None:
    deals = len(by_deal(report.results))
    intervals = "Intervals are 95%" if deals >= MIN_DEALS else f"An interval takes {MIN_DEALS} deals"
    say(f"Games: {report.games}. Deals: {deals}. Unfinished: {report.unfinished}. {intervals}.")
    rows = [
        (
            bot.name,
            bot.games,
            bot.wins,
            with_bounds(bot.mean_turns, bot.mean_turns_interval, ".1f"),
            with_bounds(bot.rating, bot.rating_interval, "+z.0f"),
            f"{bot.think_seconds_per_game:.3f}",
            bot.refused_actions,
            bot.forfeits,
        )
        for bot in sorted(report.bots, key=lambda bot: -round(bot.rating or 0, 3))
    ]
    print_table(("bot", "games", "wins", "turns to win", "rating", "CPU s/game", "refused", "forfeits"), rows)
    for comparison in report.comparisons:
        say(_verdict(comparison))


def as_csv(report: Report) -> str:
    """One row for each seat of each game."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_CSV_HEADINGS.split())
    for game in report.results:
        for seat, player in enumerate(game.players):
            where = (game.game, game.seed, _as_text(game.deck or ""), seat, _as_text(player.name))
            outcome = (int(game.winner == player.name), game.turns, game.ending, player.cash)
            conduct = (player.refused_actions, f"{player.think_seconds:.4f}", int(player.failure is not None))
            writer.writerow(where + outcome + conduct + (player.place, player.cash_needed))
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a name as a formula."""
    cell = printable_line(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def with_bounds(value: float | None, interval: Interval | None, style: str) -> str:
    if value is None:
        return "-"
    return f"{value:{style}}" + (f" ({interval[0]:{style}} to {interval[1]:{style}})" if interval else "")


def _verdict(test: Comparison) -> str:
    ahead, behind = (test.first, test.second) if test.lead >= 0 else (test.second, test.first)
    claim = f"{ahead} beats {behind}" if test.better else f"{ahead} and {behind} cannot be told apart"
    chance = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
    return f"{claim}: a lead of {abs(test.lead):.2f} {test.measure} a deal ({chance}, deals: {test.deals})."
