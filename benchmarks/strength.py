"""Playing strength: solo on the peer's decks beside the peer's bots, solo on north-america, and head to head.

    python -m benchmarks.strength [--bot swift] [--games 400] [--peer FOLDER]

The peer's folder holds its board, its decks and its bots' turns on each deck, which no machine's speed changes.
"""

import csv
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import click

from benchmarks.playing import PEER_FOLDER, percent_won, played, with_interval
from crayonrails import load_board
from crayonrails.arena import Arena, GameRecord, load_decks, named_entrants, schedule
from crayonrails.system.console import note, print_table, say


def solo_row(label: str, records: Sequence[GameRecord]) -> list[object]:
    won = [record.turns for record in records if record.winner]
    seconds = fmean(record.players[0].think_seconds for record in records)
    refused = sum(record.players[0].refused_actions for record in records)
    return [label, f"{len(won)} of {len(records)}", with_interval(won), f"{seconds:.3f}", refused, ""]


def peer_rows(folder: Path, ours: Sequence[GameRecord]) -> list[list[object]]:
    our_turns = {record.deck: record.turns for record in ours}
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        games = [game for game in csv.DictReader(file) if f"{game['deck']}.json" in our_turns]
    rows: list[list[object]] = []
    for bot in dict.fromkeys(game["bot"] for game in games):
        won = {game["deck"]: int(game["turns"]) for game in games if game["bot"] == bot and game["won"] == "true"}
        behind = [turns - our_turns[f"{deck}.json"] for deck, turns in won.items()]
        finished = f"{len(won)} of {len(our_turns)}"
        rows.append([f"the peer's {bot}", finished, with_interval(list(won.values())), "", "", with_interval(behind)])
    return rows


@click.command(help=__doc__)
@click.option("--bot", default="swift")
@click.option("--games", default=400)
@click.option("--against", default="classic", help="The rival in the head-to-head games; empty for none.")
@click.option("--peer", "peer_folder", type=Path, default=PEER_FOLDER)
def main(bot: str, games: int, against: str, peer_folder: Path) -> None:
    solo = named_entrants([bot])
    america = load_board("north-america", {"events": False})
    rows = []
    with Arena() as arena:
        if peer_folder.is_dir():
            board = load_board(peer_folder / "board.json")
            records = played(arena, schedule(board, solo, games, decks=load_decks(peer_folder / "decks", board)))
            rows += [solo_row(f"{bot}, the peer's decks", records), *peer_rows(peer_folder, records)]
        else:
            note(f"Skipping the peer's decks: there is no {peer_folder}")
        rows.append(solo_row(f"{bot}, north-america", played(arena, schedule(america, solo, games))))
        print_table(["solo", "finished", "turns", "CPU s a game", "refused", "turns behind, same decks"], rows)
        if against:
            pair = named_entrants([bot, against])
            wins = [record.winner == pair[0].name for record in played(arena, schedule(america, pair, games))]
            say(f"{bot} against {against}, seats rotated: wins {percent_won(wins, 2)}% of {games} games")


if __name__ == "__main__":
    main()
