"""Plots each bot's rating, and the turns that its wins took."""

import io
from pathlib import Path

from crayonrails.arena.report import Report
from crayonrails.errors import BadInput
from crayonrails.system.extras import needs_extra

with needs_extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def check_format(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise BadInput(f"{path}: a plot's name ends in .svg, .png or .pdf")


def as_picture(report: Report, suffix: str) -> bytes:
    bots = sorted(report.bots, key=lambda bot: bot.rating or 0)
    panels = 2 if len(bots) > 1 else 1
    figure = Figure(figsize=(1 + 4 * panels, 1.5 + 0.5 * len(bots)), layout="constrained")
    figure.suptitle(f"Games: {report.games}")
    axes: list[Axes] = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
    turns = [[game.turns for game in report.results if game.won_by_play and game.winner == bot.name] for bot in bots]
    axes[-1].boxplot(turns, positions=range(len(bots)), orientation="horizontal", widths=0.5)
    axes[-1].set_xlabel("turns to win")
    for row, bot in enumerate(bots):
        if bot.rating_interval:
            axes[0].hlines(row, *bot.rating_interval)
        if bot.rating is not None:
            axes[0].plot(bot.rating, row, "o", color="C0")
            axes[0].set_xlabel("rating, with its 95% interval")
    axes[0].set_yticks(range(len(bots)), [bot.name for bot in bots], parse_math=False)
    figure.savefig(picture := io.BytesIO(), format=suffix.lower().removeprefix("."))
    return picture.getvalue()
