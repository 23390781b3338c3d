"""From the draft of a board to a game on it, with hints and a review."""

from pathlib import Path

from tests.browser.support import button, end_turn, expect, link_from, press, ready, sections_drawn
from tests.network.helpers import started, verified_result
from tests.staging import run_command

DRAFT = Path(__file__).with_name("czechia.json")
CLIPPED = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.textContent)"


async def test_hints_can_be_followed_on_it_and_a_wasted_turn_is_in_the_review(browser, logs, tmp_path, capsys):
    (board := tmp_path / "moje mapy" / "Česká republika.json").parent.mkdir()
    assert run_command(capsys, "map", DRAFT, "--new-cards", "--out", board)[0] == 0
    table = ["--name", "Jiří Novák", "--rivals", 1, "--level", "easy", "--seed", 2, "--rule", "turn_limit=4"]
    with started("play", "--map", board, *table, "--no-browser", "--port", 0, "--logs", logs) as process:
        page = await browser.open(await link_from(process.stdout))
        page.set_default_timeout(240_000)  # The agent may have to compile.
        await ready(page)
        await expect(page.locator("h1")).to_have_text("Česká republika")
        assert "Žďár nad Sázavou" in await page.locator("#labels text").all_text_contents()
        await expect(page.locator(".hand")).to_contain_text("Lázeňské oplatky")
        assert await page.locator(".demand span").evaluate_all(CLIPPED) == []

        for turn in (2, 3):
            await press(page, "Hint")
            await button(page, "Do that").wait_for()
            await expect(page.locator(".hint .tree")).to_contain_text("play_turn")
            await press(page, "Do that")
            await expect(page.locator(".status")).to_contain_text(f"Turn {turn}Your turn")
        assert await sections_drawn(page) > 0
        await end_turn(page, 4)
        await press(page, "End turn")

        await button(page, "Review").click()
        await page.locator(".lesson", has_text="Turn 3").click()
        await expect(page.locator(".lesson[aria-pressed=true]")).to_contain_text("lostPlayed Ends the turn.Better")
        await expect(page.locator(".status")).to_contain_text("Turn 3Jiří Novák")
        await expect(page.locator(".route.better").first).to_be_attached()
        await page.close()
    (log,) = logs.glob("*.jsonl")
    assert [player.name for player in verified_result(log).players] == ["Jiří Novák", "easy"]
