"""Prints a game's result, for `match`, `connect` and `replay`."""

import msgspec

from crayonrails.events import Ending
from crayonrails.match import Result, Standing
from crayonrails.narration import FORFEITS
from crayonrails.system.console import one_line, print_json, print_table, say

_HEADINGS = ("player", "bot", "cash", "refused actions", "hints")
_HEADLINES: dict[Ending | None, str] = {
    "goal": "{winner} wins in {turns} turns.",
    "sudden_death": "{winner} wins on turn {turns}, as the richest when the deck ran out.",
    "last_player": "{winner} wins on turn {turns}: every rival {left}.",
    "turn_limit": "No winner: the game stopped at the limit of {turns} turns.",
    "abandoned": "No winner: every player had {left} by turn {turns}.",
    None: "The game is unfinished, at turn {turns}.",
}


def print_result(result: Result, as_json: bool, **extra_json_fields: object) -> None:
    if as_json:
        print_json(msgspec.to_builtins(result) | extra_json_fields)
        return
    left = " or ".join(dict.fromkeys(_departure(player) for player in result.players if player.resigned))
    headline = _HEADLINES[result.ending]
    say(headline.format(winner=one_line(result.winner or ""), turns=result.turns, left=left or "resigned"))
    columns = 5 if any(player.hints for player in result.players) else 4
    print_table(_HEADINGS[:columns], [_row(player)[:columns] for player in result.players])


def _row(player: Standing) -> tuple[object, ...]:
    name = one_line(player.name) + f" ({_departure(player)})" * player.resigned
    return name, one_line(player.bot), player.cash, player.refused_actions, player.hints


def _departure(player: Standing) -> str:
    how = FORFEITS.get(player.cause)
    return f"forfeited {how}" if how else "resigned"
