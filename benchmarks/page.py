"""Measures the page in headless Chromium without a GPU: opening and seeking a long replay, and panning a large board.

python -m benchmarks.page [--repeats 5]
"""

import io
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median, quantiles

import click
from playwright.sync_api import Browser, Page, sync_playwright

from crayonrails.bot import installed_bot
from crayonrails.loader.load import load_board
from crayonrails.local import Driver, drive
from crayonrails.log import Seat, read_log
from crayonrails.match import Match
from crayonrails.names import numbered
from crayonrails.reason_buffer import ReasonBuffer
from crayonrails.system.console import print_table
from server_stub.documents import replay_page

LARGE_BOARD = "generated:1:210x180"

# Both kinds of entry end when the pixels are on the screen. Chromium rounds an event's time to 8 ms.
_TIMERS = """
const note = (list) => (entries) => list.push(...entries.getEntries());
new PerformanceObserver(note(window.paints = [])).observe({ type: "largest-contentful-paint", buffered: true });
new PerformanceObserver(note(window.inputs = [])).observe({ type: "event", durationThreshold: 16 });
"""
_PAN = """async () => {
    const viewport = document.querySelector(".viewport");
    const times = [];
    for (let frame = 0; frame < 240; frame++) {
        const [clientX, clientY] = [600 + 1000 * Math.sin(frame / 38), 400 + 500 * Math.sin(frame / 19)];
        viewport.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def write_replay(folder: Path, board_name: str, turns: int) -> tuple[Path, int]:
    """Six bots, with their reasons, and a goal that none reaches. Returns the file and the board's mileposts."""
    board, bot = load_board(board_name, {"turn_limit": turns, "cash_to_win": 100_000}), installed_bot("plain")
    log, reasons = io.StringIO(), ReasonBuffer()
    match = Match.begin(board, [Seat(name, bot.name) for name in numbered([bot.name] * 6)], seed=1, log=log)
    drive(match, [Driver(reasons.attach(bot.create(1, seat))).decide for seat in range(6)], reasons)
    if match.result().turns != turns:
        raise click.ClickException(f"the game on {board_name} ended early")
    path = folder / f"{turns}.jsonl"
    path.write_text(log.getvalue(), encoding="utf-8")
    path.with_suffix(".html").write_text(replay_page(read_log(path), {}), encoding="utf-8")
    return path.with_suffix(".html"), len(board.terrain)


def opened(browser: Browser, path: Path) -> tuple[Page, float]:
    """Opens the file in a new profile. Returns the page, and the milliseconds until the board was painted."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
    page.add_init_script(_TIMERS)
    page.goto(path.as_uri())
    page.locator(".banner h2").wait_for()
    page.wait_for_timeout(1000)
    return page, page.evaluate("paints.at(-1).startTime")


def jump_times(page: Page, count: int) -> list[float]:
    """Milliseconds from each press on the slider until the new moment is painted."""
    rng, slider = random.Random(0), page.get_by_role("slider").bounding_box()
    assert slider
    for _ in range(count):
        page.mouse.click(slider["x"] + rng.random() * slider["width"], slider["y"] + slider["height"] / 2, delay=150)
        page.wait_for_timeout(50)
    times: list[float] = page.evaluate(
        "inputs.filter(({ name }) => name === 'mousedown').map(({ duration }) => duration)"
    )
    return times + [16] * (count - len(times))  # Quicker ones are not reported.


def frame_times(page: Page) -> list[float]:
    """Milliseconds between frames while the board is dragged at up to 2,200 pixels a second."""
    page.wait_for_timeout(500)
    page.mouse.move(600, 400)
    page.mouse.down()
    times: list[float] = page.evaluate(_PAN)
    page.mouse.up()
    return times


def spread(times: list[float]) -> str:
    high = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f}, 95% {high:.0f}, max {max(times):.0f} ms"


@click.command(help=__doc__)
@click.option("--repeats", type=click.IntRange(2), default=5)
def main(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        long_game, mileposts = write_replay(Path(folder), "north-america", 100)
        large_game, large = write_replay(Path(folder), LARGE_BOARD, 20)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        openings = []
        for _ in range(repeats):
            page, milliseconds = opened(browser, long_game)
            openings.append(milliseconds)
            page.close()
        page, _ = opened(browser, long_game)
        rows = [
            ("6 players, 100 turns: file", f"{long_game.stat().st_size / 1e6:.2f} MB", "2 MB"),
            ("opening", spread(openings), "1,000 ms"),
            ("jump to a turn", spread(jump_times(page, 20 * repeats)), "50 ms"),
        ]
        page.close()
        page, milliseconds = opened(browser, large_game)
        rows.append(
            (f"{large:,} mileposts ({large / mileposts:.1f}× north-america): opening", f"{milliseconds:.0f} ms", "")
        )
        rows.append(("frame of a pan, whole board", spread(frame_times(page)), "17 ms is 60 a second"))
        for _ in range(5):
            page.keyboard.press("+")
        rows.append(("frame of a pan, close up", spread(frame_times(page)), "17 ms is 60 a second"))
    print_table(("what", "measured", "target"), rows)


if __name__ == "__main__":
    main()
