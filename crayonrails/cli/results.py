"""Prints how a game stands, for `match`, `connect` and `replay`."""

import msgspec

from crayonrails.events import Ending
from crayonrails.match import Result
from crayonrails.system.console import one_line, print_json, print_table, say

_HEADLINES: dict[Ending | None, str] = {
    "goal": "{winner} wins in {turns} turns.",
    "sudden_death": "{winner} wins on turn {turns}, as the richest when the deck ran out.",
    "last_player": "{winner} wins on turn {turns}: every rival resigned.",
    "turn_limit": "No winner: the game stopped at the limit of {turns} turns.",
    "abandoned": "No winner: every player had resigned by turn {turns}.",
    None: "The game is unfinished, at turn {turns}.",
}


def print_result(result: Result, as_json: bool, **extra_json_fields: object) -> None:
    if as_json:
        print_json(msgspec.to_builtins(result) | extra_json_fields)
        return
    say(_HEADLINES[result.ending].format(winner=one_line(result.winner or ""), turns=result.turns))
    rows = [
        (
            one_line(player.name) + " (resigned)" * player.resigned,
            one_line(player.bot),
            player.cash,
            player.refused_actions,
        )
        for player in result.players
    ]
    print_table(("player", "bot", "cash", "refused actions"), rows)
