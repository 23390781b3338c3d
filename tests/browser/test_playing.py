"""A seat at the table, by mouse, keyboard and finger."""

import re

import msgspec
from websockets.uri import parse_uri

from crayonrails.boardfile import Area, Fog
from crayonrails.log import read_log
from crayonrails.messages import Act
from server_stub.session import Session
from tests.browser.support import (
    BOARD_FILE,
    EAST,
    FISH,
    ORE,
    TOWN,
    USER,
    WEST,
    assert_names_are_text,
    build,
    button,
    cash,
    click_map,
    end_turn,
    expect,
    hosting,
    on_screen,
    press,
    ready,
    seat_user,
    sections_drawn,
)
from tests.network.helpers import verified_result


def kinds_logged(logs, game):
    return [type(entry.action).__name__ for _, entry in read_log(logs / f"{game}.jsonl").entries]


async def deliver_ore_in_turn_3(page):
    await end_turn(page, 2)
    await end_turn(page, 3)
    await click_map(page, WEST)
    await press(page, f"Load {ORE}")
    await click_map(page, EAST)
    await press(page, f"Deliver {ORE} for 30")
    await expect(cash(page)).to_have_text("74")


async def test_a_whole_game_is_won_by_clicks_and_names_stay_text(browser, logs):
    async with hosting(logs) as server:
        game, link = await seat_user(server, bots=["random"])
        page = await browser.open(link)
        await ready(page)
        assert "token" not in page.url
        await assert_names_are_text(page)
        await click_map(page, WEST, EAST)
        await expect(page.locator(".prompt")).to_contain_text(f"Track to {EAST} costs 6.")
        await press(page, "Build for 6")
        await expect(cash(page)).to_have_text("44")
        await deliver_ore_in_turn_3(page)
        await press(page, f"Load {FISH}")
        await click_map(page, WEST)
        await expect(button(page, re.compile("^Run"))).to_contain_text("0 steps")
        await end_turn(page, 4)
        await press(page, f"Go on to {WEST}")
        await press(page, f"Deliver {FISH} for 30")
        await expect(cash(page)).to_have_text(re.compile(r"1\d\d"))
        await press(page, "End turn")
        await expect(page.locator(".banner")).to_contain_text(f"{USER} wins in 4 turns")

        await button(page, "Review").click()
        await expect(page.locator(".review .error")).to_contain_text("knows no board like this one")
        async with page.expect_download() as download:
            await button(page, "Save log").click()
        assert (await (await download.value).path()).read_bytes() == (logs / f"{game}.jsonl").read_bytes()
    result = verified_result(logs / f"{game}.jsonl")
    assert (result.winner, result.players[0].refused_actions) == (USER, 0)
    browser.ignore_lost_connections()


async def test_undo_lasts_through_a_reload_and_a_restart_and_stops_at_a_new_card(browser, logs):
    async with hosting(logs) as server:
        game, link = await seat_user(server, players=1)
        page = await browser.open(link)
        await build(page, WEST, EAST)
        await build(page, (6, 2), (6, 5))
        await expect(cash(page)).to_have_text("41")
        await page.reload()
        await expect(cash(page)).to_have_text("41")
        assert browser.errors == []
    await expect(page.locator("#notice")).to_contain_text("The server cannot be reached")

    async with hosting(logs, port=parse_uri(server.url).port):
        await expect(page.locator("#notice")).to_be_empty()
        await press(page, "Undo")
        await expect(cash(page)).to_have_text("44")
        assert await sections_drawn(page) == 6
        await deliver_ore_in_turn_3(page)
        await ready(page)
        await expect(button(page, "Undo")).to_be_disabled()
        await page.close()
    assert kinds_logged(logs, game) == ["Build", "Build", "EndTurn", "EndTurn", "Place", "PickUp", "Move", "Deliver"]
    assert verified_result(logs / f"{game}.jsonl").players[0].cash == 74
    browser.ignore_lost_connections()


async def test_a_turn_is_played_once_though_the_connection_drops_while_it_is_sent(browser, logs, monkeypatch):
    dispatch = Session._dispatch

    async def hang_up_on_the_second_action(session, request):
        if isinstance(request, Act) and request.step == 1:
            session._socket.transport.abort()
        await dispatch(session, request)

    monkeypatch.setattr(Session, "_dispatch", hang_up_on_the_second_action)
    async with hosting(logs) as server:
        game, link = await seat_user(server, players=1)
        page = await browser.open(link)
        await build(page, WEST, EAST)
        await build(page, (6, 2), (6, 5))
        await end_turn(page, 2)
        await page.close()
    assert kinds_logged(logs, game) == ["Build", "Build", "Build", "EndTurn"]
    browser.ignore_lost_connections()


async def test_refusals_name_their_rule_demands_light_up_and_events_show_their_area(browser, logs):
    foggy = msgspec.structs.replace(BOARD_FILE, events=(Fog("<b>Fog", Area(2, (TOWN,))),) * 60)
    async with hosting(logs, foggy) as server:
        page = await browser.open((await seat_user(server, players=1))[1])
        prompt = page.locator(".prompt")
        await press(page, re.compile("^Run"))
        await click_map(page, WEST)
        await expect(prompt).to_have_text("Rule R7: the opening rounds are for building only.")
        await press(page, re.compile("^Build"))
        await click_map(page, (12, 0), (15, 0))
        await expect(prompt).to_contain_text("costs 3. Rule R24")
        await click_map(page, EAST, TOWN)
        await expect(prompt).to_contain_text("costs 23, more than you can spend this turn (R23)")
        await press(page, "Build part for 20")
        await end_turn(page, 2)
        await press(page, f"Build on to {TOWN}")
        await press(page, "Build for 3")
        await end_turn(page, 3)

        await page.locator(".demand").nth(2).hover()
        for kind, city in (("source", WEST), ("destination", TOWN)):
            box, (x, y) = await page.locator(f".ring.{kind}").bounding_box(), await on_screen(page, city)
            assert abs(box["x"] + box["width"] / 2 - x) + abs(box["y"] + box["height"] / 2 - y) < 3

        await press(page, "New hand")
        await button(page, "Discard all three").click()
        await expect(page.locator(".event").first).to_contain_text("<b>Fog Trains in the area run at half rate")
        box, (x, _) = await page.locator(".area.fog").first.bounding_box(), await on_screen(page, TOWN)
        assert (await on_screen(page, (23, 4)))[0] < box["x"] < x < box["x"] + box["width"]
        await page.close()


async def test_a_turn_is_played_by_keyboard_alone(browser, logs):
    async with hosting(logs) as server:
        page = await browser.open((await seat_user(server, players=1))[1])
        await ready(page)

        async def tab_to(selector):
            for _ in range(60):
                await page.keyboard.press("Tab")
                if await page.locator(f"{selector}:focus").count():
                    return
            raise AssertionError(f"Tab never reaches {selector}")

        await tab_to(".demand")
        await expect(page.locator(".ring.destination")).to_have_count(1)
        await tab_to(".viewport")
        for key in ("ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Enter"):
            await page.keyboard.press(key)
        await expect(button(page, "Build for 2")).to_be_focused()
        await ready(page)
        await page.keyboard.press("Enter")
        await expect(cash(page)).to_have_text("48")
        await ready(page)
        await page.keyboard.press("u")
        await expect(cash(page)).to_have_text("50")
        await tab_to(".commands .primary")
        await page.keyboard.press("Enter")
        await expect(page.locator(".status")).to_contain_text("Turn 2")
        await tab_to("[role=tab]")
        await page.keyboard.press("ArrowLeft")
        await expect(page.get_by_role("img", name=re.compile("^Cash by turn"))).to_be_visible()
        await page.close()


async def test_a_tablet_shows_everything_and_takes_taps_and_a_pinch(browser, logs):
    async with hosting(logs) as server:
        link = (await seat_user(server, players=1))[1]
        page = await browser.open(link, 768, 1024, has_touch=True, is_mobile=True)
        await ready(page)
        for place in (WEST, EAST):
            await page.touchscreen.tap(*await on_screen(page, place))
        await button(page, "Build for 6").tap()
        await expect(cash(page)).to_have_text("44")
        for width, height in ((768, 1024), (1024, 768), (1366, 768)):
            await page.set_viewport_size({"width": width, "height": height})
            for part in (button(page, "End turn"), page.locator(".card").last, page.get_by_role("tablist")):
                await expect(part).to_be_in_viewport(ratio=0.99)

        before = (await page.locator(".stage").bounding_box())["width"]
        touch = await page.context.new_cdp_session(page)
        for kind, gap in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
            fingers = [{"x": 650 - gap, "y": 300, "id": 0}, {"x": 650 + gap, "y": 300, "id": 1}]
            await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        await page.evaluate("new Promise(requestAnimationFrame)")
        assert 1.9 < (await page.locator(".stage").bounding_box())["width"] / before < 2.1
        await page.close()
