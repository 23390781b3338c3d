"""Chromium, a board whose names are all markup, and a user's moves on the page."""

import asyncio
import re
import shutil
from contextlib import asynccontextmanager

import msgspec

from crayonrails.boardfile import BoardFile
from maps.drawing.canvas import pixel
from server_stub.server import ServerSettings, running_server
from tests.network.helpers import wire

TIMEOUT_MS = 60_000
TOKEN = "the-token-of-the-user"

USER = "<script>alert(1)</script>"
WEST, EAST, TOWN = "</script><b>", '"; --', "<script>"
ORE, FISH = "<img src=x onerror=alert(1)>", '"; -- </script>'
PLACES = {WEST: (1, 2), EAST: (7, 2), TOWN: (27, 4)}
BOARD = {
    "format": 1,
    "name": "</title><i>",
    "rules": {"major_city_radius": 0, "cash_to_win": 90, "majors_to_win": 2, "turn_limit": 20},
    "terrain": ["." * 29] * 6,
    "cities": [
        {"name": WEST, "at": PLACES[WEST], "size": "major", "goods": [ORE]},
        {"name": EAST, "at": PLACES[EAST], "size": "major", "goods": [FISH]},
        {"name": TOWN, "at": PLACES[TOWN], "size": "small"},
    ],
    "chips": {ORE: 9, FISH: 9},
    "cards": [
        [
            {"good": ORE, "city": EAST, "payout": 30},
            {"good": FISH, "city": WEST, "payout": 30},
            {"good": ORE, "city": TOWN, "payout": 40 + number},
        ]
        for number in range(30)
    ],
}
BOARD_FILE = msgspec.convert(BOARD, BoardFile)

_QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@asynccontextmanager
async def launched():
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET_FLAGS)
        try:
            yield chromium
        finally:
            await chromium.close()


def expect(locator):
    from playwright.async_api import expect as expecting

    expecting.set_options(timeout=TIMEOUT_MS)
    return expecting(locator)


class Browser:
    """`errors` are the console's errors and warnings, uncaught exceptions and dialogs, from all its pages."""

    def __init__(self, chromium):
        self._chromium = chromium
        self.errors = []

    async def open(self, url, width=1366, height=768, **options):
        """Each page has its own storage, like a different person."""
        context = await self._chromium.new_context(viewport={"width": width, "height": height}, **options)
        page = await context.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.on("console", lambda message: message.type in ("error", "warning") and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("dialog", lambda dialog: self.errors.append(f"a dialog: {dialog.message}"))
        await page.goto(url)
        return page

    def ignore_lost_connections(self):
        """Chromium itself logs an error for each failed connection."""
        self.errors[:] = [text for text in self.errors if not text.startswith("WebSocket connection to")]


def hosting(logs, board=BOARD_FILE, **settings):
    return running_server(ServerSettings(board=board, logs=logs, **settings))


async def seat_user(server, **setup):
    """The game's name, and the link to the user's seat in it."""
    async with wire(server.url) as client:
        join = {"type": "join", "name": USER, "token": TOKEN, "setup": {"casual": True, "seed": 1, **setup}}
        game = (await client.ask(join, "seated"))["game"]
    return game, f"{server.page_url}#game={game}&token={TOKEN}"


async def link_from(stream):
    """The first link that a command prints."""
    while not (found := re.search(r"http://\S+", line := await asyncio.to_thread(stream.readline))):
        assert line, "the command ended"
    return found[0]


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str)).first


async def ready(page):
    await page.locator(".controls[aria-busy=false]").wait_for()


async def press(page, name):
    await ready(page)
    await button(page, name).click()


async def on_screen(page, place):
    x, y = pixel(PLACES.get(place, place))
    ground = page.locator(".ground")
    box, width = await ground.bounding_box(), float((await ground.get_attribute("viewBox")).split()[2])
    return box["x"] + x * box["width"] / width, box["y"] + y * box["width"] / width


async def click_map(page, *places):
    for place in places:
        await ready(page)
        await page.mouse.click(*await on_screen(page, place))


async def build(page, start, end):
    await click_map(page, start, end)
    await press(page, re.compile(r"^Build for"))


async def end_turn(page, next_turn):
    await press(page, "End turn")
    await expect(page.locator(".status")).to_contain_text(f"Turn {next_turn}Your turn")


def cash(page, seat=0):
    return page.locator(".cash").nth(seat)


async def sections_drawn(page, seat=0):
    lines = await page.locator(f".track .seat-{seat} .stroke").evaluate_all(
        "all => all.map(path => path.getAttribute('d'))"
    )
    return "".join(lines).count("M")


async def assert_names_are_text(page):
    await expect(page.locator("h1")).to_have_text(BOARD["name"])
    await expect(page.locator(".name").first).to_have_text(USER)
    assert {WEST, EAST, TOWN} <= set(await page.locator("#labels text").all_text_contents())
    assert {ORE, FISH} == set(await page.locator(".good").all_text_contents())
    assert await page.locator("#app script, #app img, #app i, svg b").count() == 0
