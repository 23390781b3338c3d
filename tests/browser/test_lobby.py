"""Finding, joining and watching games, and the commands that open a browser."""

import asyncio
import json
import signal

from websockets.uri import parse_uri

from tests.browser.support import (
    BOARD,
    EAST,
    USER,
    WEST,
    build,
    button,
    cash,
    end_turn,
    expect,
    hosting,
    link_from,
    press,
    ready,
    seat_user,
    sections_drawn,
)
from tests.disks import filled, small_disk
from tests.network.helpers import END_TURN, started, verified_result, wire


async def test_a_game_in_the_lobby_is_watched_live_without_its_closed_hands(browser, logs):
    async with hosting(logs) as server, wire(server.url) as player:
        setup = {"players": 1, "rules": {"open_hands": False}}
        await player.ask({"type": "join", "name": USER, "setup": setup}, "state")
        page = await browser.open(server.page_url)
        await expect(page.locator(".entry b")).to_have_text(USER)
        await page.get_by_role("link", name="Watch").click()
        await expect(page.locator(".hand")).to_contain_text("This hand is closed")
        await player.act(0, {"type": "build", "path": [[1, 2], [2, 2], [3, 2]]})
        await player.act(1, END_TURN)
        await expect(page.locator(".status")).to_contain_text("Turn 2")
        assert await sections_drawn(page) == 2

        await page.keyboard.press("Home")
        await expect(cash(page)).to_have_text("50")
        await button(page, "Live").click()
        await player.act(2, {"type": "resign"})
        await expect(page.locator(".banner")).to_contain_text("No winner")
        await page.keyboard.press("Home")
        await expect(page.locator(".card")).to_have_count(3)
        await page.get_by_role("link", name="Lobby").click()
        await page.get_by_role("link", name="Replay").click()
        await expect(page.locator(".banner")).to_contain_text("No winner")
        await page.close()


async def test_a_game_of_a_program_shows_its_rules_offers_no_hint_and_names_a_forfeit(browser, logs):
    async with hosting(logs) as server:
        game, link = await seat_user(server, casual=False, bots=["random"], rules={"cash_to_win": 77})
        lobby, page = await browser.open(server.page_url), await browser.open(link)
        await expect(lobby.locator(".entry small")).to_contain_text("turn 1 · cash to win: 77")
        await ready(page)
        await page.keyboard.press("h")
        await expect(button(page, "Undo")).to_be_visible()
        await expect(page.get_by_text("Hint")).to_have_count(0)
        server.lobby.tick(server.lobby.rooms[game].last_occupied + 601)
        await expect(page.locator(".banner")).to_contain_text(
            "random wins on turn 1: every rival forfeited on the clock"
        )
        await expect(page.locator(".player em").first).to_have_text("forfeited on the clock")
        await expect(lobby.locator(".entry small")).to_contain_text("every rival forfeited on the clock")
        for each in (lobby, page):
            await each.close()


async def test_a_full_disk_is_a_notice_until_the_turn_is_saved(browser, logs):
    with small_disk(logs):
        async with hosting(logs) as server:
            _, link = await seat_user(server, players=1)
            page = await browser.open(link)
            await ready(page)
            with filled(logs):
                # The log's last block has room for a few more turns.
                notice = page.locator("#notice", has_text="The game is paused")
                for _ in range(19):
                    await press(page, "New hand")
                    await page.get_by_role("dialog").locator("button.primary").click()
                    await notice.or_(page.locator(".controls[aria-busy=false]")).first.wait_for()
                    if await notice.count():
                        break
                await expect(notice).to_contain_text("no space left on device")
            await ready(page)
            await expect(notice).to_have_count(0)
            await page.close()


async def test_the_lobby_opens_a_game_between_bots_and_a_seat_can_be_given_up(browser, logs):
    async with hosting(logs) as server:
        page = await browser.open(server.page_url)
        await page.get_by_label("Your name").fill("Ann")
        await page.get_by_label("Level").select_option("random")
        await page.get_by_label("Friends").select_option("5")
        await button(page, "Play").click()
        await expect(page.locator(".error")).to_have_text("A game seats 6, and this one would have 8.")
        await page.get_by_label("Friends").select_option("1")
        await button(page, "Play").click()
        await button(page, "Give up my seat").click()
        await expect(page.locator(".games")).to_contain_text("No game waits or runs")
        await page.get_by_label("Level").select_option("random")
        await button(page, "Watch the bots play").click()
        await expect(page.locator(".name")).to_have_text(["random", "random-2"])
        await expect(page.locator(".turn-log .who").first).to_contain_text("random")
        await expect(button(page, "Live")).to_be_visible()
        await page.close()


async def test_a_friend_joins_by_link_after_the_server_was_stopped_overnight(browser, logs):
    async with hosting(logs, key="sesame") as server:
        host = await browser.open(server.page_url)
        await host.get_by_label("Key").fill("sesame")
        await button(host, "Enter").click()
        await host.get_by_label("Your name").fill(USER)
        await host.get_by_label("Bots").select_option("0")
        await host.get_by_label("Friends").select_option("1")
        await button(host, "Play").click()
        await button(host, "Copy").click()
        await expect(button(host, "Copied")).to_be_visible()
        invitation = await host.get_by_label("Link for friends").input_value()
        assert "token" not in invitation
        await host.goto("about:blank")

    async with hosting(logs, key="sesame", port=parse_uri(server.url).port):
        friend = await browser.open(invitation)
        await expect(friend.locator(".waiting li")).to_have_text(USER)
        await friend.get_by_label("Your name").fill("Zoë")
        await button(friend, "Take a seat").click()
        await expect(friend.locator(".prompt")).to_contain_text(f"{USER} is playing")
        await host.goto(server.page_url)
        await host.get_by_role("link", name="Go on").click()
        await build(host, WEST, EAST)
        await press(host, "End turn")
        await ready(friend)
        assert await sections_drawn(friend) == 6
        for page in (host, friend):
            await page.close()


async def test_a_second_window_takes_the_seat_and_an_unknown_game_is_a_message(browser, logs):
    async with hosting(logs) as server:
        _, link = await seat_user(server, players=1)
        first = await browser.open(link)
        await ready(first)
        second = await browser.open(link)
        await expect(first.locator("#notice")).to_contain_text("Your seat is open in another window")
        await end_turn(second, 2)
        await second.goto(f"{server.page_url}#game=<b>")
        await expect(second.locator(".lobby")).to_contain_text("There is no game '<b>' on this server")
        await second.close()


async def test_play_seats_the_user_and_finds_the_game_again_on_another_port(browser, logs, tmp_path):
    board = tmp_path / "board.json"
    board.write_text(json.dumps(BOARD))
    command = ["play", "--no-browser", "--port", 0, "--logs", logs]
    with started(*command, "--map", board, "--level", "random", "--rivals", 1, "--name", "Ann") as process:
        page = await browser.open(await link_from(process.stdout))
        await build(page, WEST, EAST)
        await end_turn(page, 2)
        await page.close()
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    with started(*command) as process:
        page = await browser.open(await link_from(process.stdout))
        await expect(page.locator(".status")).to_contain_text("Turn 2Your turn")
        await expect(page.locator(".name")).to_have_text(["Ann", "random"])
        await page.close()
    assert len(list(logs.glob("*.jsonl"))) == 1


async def test_match_is_watched_from_its_first_turn_and_ends_when_the_page_closes(browser, tmp_path, monkeypatch):
    board, log = tmp_path / "board.json", tmp_path / "game.jsonl"
    board.write_text(json.dumps(BOARD))
    monkeypatch.setenv("BROWSER", "true")
    options = ["--map", board, "--bots", "random,random", "--rule", "turn_limit=2", "--seed", 1, "--log", log]
    with started("match", *options, "--watch", "--json") as process:
        page = await browser.open(await link_from(process.stderr))
        await expect(page.locator(".status")).to_contain_text("Turn 1")
        await expect(page.locator(".banner")).to_contain_text("No winner after 2 turns")
        await page.close()
        out, _ = await asyncio.to_thread(process.communicate, timeout=60)
    assert (process.returncode, json.loads(out)["turns"], verified_result(log).ending) == (0, 2, "turn_limit")
