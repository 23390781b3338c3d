"""A written replay, opened from disk with the network off."""

import re

import pytest

from crayonrails.actions import Build, Deliver, EndTurn, Move, PickUp, Place
from crayonrails.board import Board
from crayonrails.log import Seat, read_log
from crayonrails.match import Match
from crayonrails.reasons import Reasons, Weighed
from server_stub.documents import replay_page
from tests.browser.support import (
    BOARD_FILE,
    ORE,
    USER,
    assert_names_are_text,
    button,
    cash,
    expect,
    on_screen,
    sections_drawn,
)
from tests.logs.scripted import SAMPLE

LINE = tuple((column, 2) for column in range(1, 8))
REASONS = Reasons(f"play_turn\n  choose_build\n    {USER}", (Weighed(2.5, ORE), Weighed(-1, "wait")), LINE, (LINE,))


def written(log_path, folder):
    path = folder / "a replay.html"
    path.write_text(replay_page(read_log(log_path), {}), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def replay_url(tmp_path):
    with (path := tmp_path / "game.jsonl").open("x", encoding="utf-8") as log:
        match = Match.begin(Board(BOARD_FILE, {"cash_to_win": 70}), [Seat(USER, USER)], 1, log=log)
        match.submit(0, Build(LINE), REASONS)
        for action in (EndTurn(), EndTurn(), Place(LINE[0]), PickUp(ORE), Move(LINE), Deliver(0, 0), EndTurn()):
            match.submit(0, action)
    return written(path, tmp_path)


async def test_it_steps_plays_scrubs_and_links_with_no_network(browser, replay_url):
    page = await browser.open("about:blank", offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.goto(replay_url)
    status = page.locator(".status")
    await expect(page.locator(".banner")).to_contain_text(f"{USER} wins in 3 turns")
    await assert_names_are_text(page)

    await page.keyboard.press("Home")
    assert await sections_drawn(page) == 0
    await page.keyboard.press("ArrowRight")
    assert await sections_drawn(page) == 6
    for key, turn in (("ArrowDown", 2), ("ArrowDown", 3), ("ArrowUp", 2)):
        await page.keyboard.press(key)
        await expect(status).to_contain_text(f"Turn {turn}")
    await page.get_by_role("slider").fill("5")
    await expect(page.locator(".load").first).to_have_text(ORE)
    await expect(page).to_have_url(re.compile("#turn=3&seat=1&action=2$"))
    await page.reload()
    await expect(page.get_by_role("slider")).to_have_value("5")

    next_action = await button(page, "Next action").element_handle()
    runs = (
        "button => (button.click(), document.querySelector('.train').getAnimations()[0].effect.getKeyframes().length)"
    )
    assert await next_action.evaluate(runs) == len(LINE)
    await button(page, "Play").click()
    await expect(status).to_have_text("Game over")
    await expect(cash(page)).to_have_text("70")
    await page.get_by_role("tab", name="Charts").click()
    await expect(page.get_by_role("img", name=f"Cash by turn. At last: {USER} 70")).to_be_visible()
    assert set(requests) == {replay_url}


async def test_it_shows_the_reasons_and_pans_and_zooms(browser, replay_url):
    page = await browser.open(f"{replay_url}#turn=1", offline=True)
    await expect(page.locator(".tree ul ul span")).to_have_text(USER)
    await expect(page.locator(".weighed li")).to_have_text([f"2.5chosen{ORE}.", "-1.0−3.5Wait."])
    await expect(page.locator(".route.planned")).to_have_attribute("d", re.compile(r"^M[^L]*(L[^L]*){6}$"))

    x, y = await on_screen(page, (14, 2))
    gap = (await on_screen(page, (15, 2)))[0] - x
    style = await page.locator(".stage").get_attribute("style")
    await page.mouse.move(x, y)
    await page.mouse.wheel(0, -300)
    await expect(page.locator(".stage")).not_to_have_attribute("style", style)
    await page.mouse.down()
    await page.mouse.move(x + 50, y + 30, steps=3)
    await page.mouse.up()
    assert await on_screen(page, (14, 2)) == pytest.approx((x + 50, y + 30), abs=3)
    assert (await on_screen(page, (15, 2)))[0] - x - 50 > 1.5 * gap


async def test_a_log_from_before_reasons_shows_its_ferry_and_its_flood(browser, tmp_path):
    page = await browser.open(f"{written(SAMPLE, tmp_path)}#turn=4&seat=2", offline=True)
    await expect(page.get_by_role("tab")).to_have_text(["Story", "Charts", "Review"])
    before = [await sections_drawn(page, seat) for seat in (0, 1)]
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".event.flood")).to_contain_text("The Long floods")
    assert [await sections_drawn(page, seat) for seat in (0, 1)] == [count - 1 for count in before]
