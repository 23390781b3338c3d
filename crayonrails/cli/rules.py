"""The `rules` command."""

import click

from crayonrails.cli.options import chosen_board, json_option, map_option, rule_option
from crayonrails.system.console import print_json, print_table, say


@click.command()
@map_option
@rule_option
@json_option
def rules(board_name: str, rule_settings: tuple[str, ...], as_json: bool) -> None:
    """Print the rules in force on a board."""
    import msgspec

    board = chosen_board(board_name, rule_settings)
    if as_json:
        print_json(board.rules)
        return
    values = msgspec.structs.asdict(board.rules)
    say(f"Rules on {board.name}\n")
    print_table(("rule", "value"), [(key, str(value).lower()) for key, value in values.items() if key != "trains"])
    say("")
    trains = [(t.name, t.loads, t.speed, ", ".join(t.upgrades), ", ".join(t.crossgrades)) for t in board.rules.trains]
    print_table(("train", "loads", "speed", "upgrades to", "crossgrades to"), trains)


COMMANDS = [rules]
