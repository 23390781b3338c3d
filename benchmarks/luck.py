"""Solo turns with the luck of the cards taken out, from folders of logs that `arena --logs` wrote.

    python -m benchmarks.luck FOLDER... [--samples 32]

At each draw, the luck is the learned value's estimate with the cards that came, less its mean over the cards that might
have come. That is a control variate: its expectation is zero for any bot, so subtracting it adds no bias. The games
must be shuffles of the board's own cards, without events. Later folders are compared with the first.
"""

from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import click

from agent.bots.stock import Champion
from agent.core.hand import goods_of
from agent.search.rollout import Rollout
from agent.training.self_play import SelfPlayRunner
from benchmarks.playing import with_interval
from crayonrails import View
from crayonrails.events import Drew
from crayonrails.log import read_log
from crayonrails.replay import Replay
from crayonrails.system.console import print_table
from crayonrails.trajectory import transitions


def turns_and_luck(path: Path, samples: int) -> tuple[int, float]:
    """The game's turns, and by how many of them the cards were worse than usual."""
    replay, bot, luck = Replay(read_log(path)), Champion(), 0.0
    bot.rng = Random(path.name)  # With one seed for all games, their sampling errors would not average out.
    board = replay.match.game.board
    bot.prepare(board)
    planner = bot.chooser
    for transition in transitions(replay):
        view = transition.view_before()
        planner.observe(view)
        if drawn := [event.card for event in view.news if isinstance(event, Drew)]:
            before = View(board, view.position.copy(), view.track, 0)
            before.me.hand = view.hand[: -len(drawn)]
            planner.evaluator.network.sync(before)
            rollout = Rollout(planner.config, planner, before, None)
            usual = fmean(rollout.lengths(deal, 1)[0] for deal in islice(planner.deals(before), samples))
            luck += rollout.lengths(goods_of(planner.evaluator.graph).encode(drawn), 1)[0] - usual
    return replay.match.game.position.round, luck


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--samples", default=32)
def main(folders: tuple[Path, ...], samples: int) -> None:
    Champion.warm_up()
    rows, first = [], {}
    with SelfPlayRunner(None) as runner:
        for folder in folders:
            logs = sorted(folder.glob("*.jsonl"))
            games = runner.run(folder.name, [partial(turns_and_luck, log, samples) for log in logs])
            adjusted = {log.name: turns - luck for log, (turns, luck) in zip(logs, games, strict=True)}
            first = first or adjusted
            gaps = [turns - first[name] for name, turns in adjusted.items() if name in first]
            columns = *zip(*games, strict=True), list(adjusted.values()), gaps
            rows.append([folder.name, len(logs), *map(with_interval, columns)])
    print_table(["logs", "games", "turns", "luck", "turns without luck", "behind the first"], rows)


if __name__ == "__main__":
    main()
