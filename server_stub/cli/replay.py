"""The `replay` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli.options import PATH, force_option, json_option
from crayonrails.system.console import note, one_line, progress, say

if TYPE_CHECKING:
    from crayonrails.log import Log
    from crayonrails.messages import Lesson


@click.command()
@click.argument("log_path", metavar="LOG", type=PATH)
@click.option("--verify", is_flag=True, help="Check the header's digest and every line, and print only the result.")
@click.option("--html", "html_path", type=PATH, help="Write the game as one page that needs no network.")
@click.option("--open", "show", is_flag=True, help="Show that page in a browser. Without --html it is temporary.")
@click.option(
    "--review",
    "reviewed",
    multiple=True,
    metavar="PLAYER",
    help="List a player's costliest decisions. May be repeated.",
)
@force_option
@json_option
def replay(
    log_path: Path,
    verify: bool,
    html_path: Path | None,
    show: bool,
    reviewed: tuple[str, ...],
    force: bool,
    as_json: bool,
) -> None:
    """Narrate a logged game turn by turn, check it against the referee, review it, or write it as a page."""
    from crayonrails.cli.results import print_result
    from crayonrails.log import read_log
    from crayonrails.narration import describe_turns
    from crayonrails.replay import Replay
    from crayonrails.system.atomic import check_output
    from crayonrails.system.files import located

    log = read_log(log_path)
    names = [one_line(seat.name) for seat in log.header.seats]
    seats = dict.fromkeys(_seat_of(player, names) for player in reviewed)
    if html_path:
        if html_path.exists() and html_path.samefile(log_path):
            raise click.ClickException(f"{html_path}: the page would replace its own log; choose another name")
        check_output(html_path, force)
    with located(log_path):
        replayed = Replay(log)
        if verify:
            replayed.check_header()
        narrate = not (verify or as_json or html_path or show or seats)
        story = list(describe_turns(replayed.match.game, names, replayed.steps())) if narrate else []
        result = replayed.match.result() if narrate else replayed.finish()
    if log.torn_line:
        note(f"Line {log.torn_line} is cut short, and is left out.")
    reviews = {seat: _review(log, seat, names[seat]) for seat in seats}
    if html_path or show:
        _write_page(log, reviews, html_path, force, show)
    if verify:
        (note if as_json else say)(f"Verified: the referee agrees with the header and {len(log.entries)} actions.")
    if narrate:
        say("\n".join([f"{', '.join(names)} on {replayed.match.game.board.name}", *story]))
    by_name = [{"player": log.header.seats[seat].name, "lessons": lessons} for seat, lessons in reviews.items()]
    print_result(result, as_json, **({"reviews": by_name} if reviews else {}))
    for seat, lessons in () if as_json else reviews.items():
        _print_review(names[seat], lessons)


def _seat_of(typed: str, names: list[str]) -> int:
    from crayonrails.names import Names, fold

    if typed in names:
        return names.index(typed)
    return names.index(Names("player", {fold(name): name for name in names}.values()).resolve(typed))


def _review(log: "Log", seat: int, name: str) -> list["Lesson"]:
    from agent import analysis

    with progress(f"reviewing {name}", 100) as advance:
        shown = 0

        def show_progress(done: float) -> None:
            nonlocal shown
            while shown < int(100 * done):
                shown += 1
                advance()

        return analysis.review(log, seat, show_progress)


def _print_review(name: str, lessons: list["Lesson"]) -> None:
    say(f"\nThe costliest decisions of {name}:" if lessons else f"\nNo decision of {name} clearly lost time.")
    for lesson in lessons:
        say(f"Turn {lesson.turn}, {lesson.turns_lost:.1f} turns lost")
        say(f"  played: {lesson.story}\n  better: {lesson.better.story}\n  plan:   {lesson.better.plan}")


def _write_page(log: "Log", reviews: dict[int, list["Lesson"]], path: Path | None, force: bool, show: bool) -> None:
    import tempfile

    from crayonrails.system.atomic import write_output
    from crayonrails.system.browser import show_in_browser
    from server_stub.documents import replay_page

    page = replay_page(log, reviews)
    path = path or Path(tempfile.mkdtemp(prefix="crayonrails-")) / "replay.html"
    write_output(path, page, overwrite=force)
    note(f"wrote {path}")
    if show:
        show_in_browser(path.resolve().as_uri())
