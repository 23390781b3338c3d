import asyncio
import json
import re
import runpy
import subprocess
import sys

import pytest

from server_stub.server import ServerSettings, running_server
from tests.arena.support import ROOT, SMALL, report, run_apart

HAULER = f"{ROOT / 'examples' / 'hauler.py'}:Hauler"
OPPORTUNIST = f"{ROOT / 'examples' / 'opportunist.py'}:Opportunist"


@pytest.mark.parametrize(("board", "players"), [("north-america", 1), ("simple", 1), (SMALL, 3)])
def test_the_hauler_wins_games(board, players):
    found = report("--map", board, "--bots", ",".join([HAULER] * players), "--games", 1, "--workers", 0)
    assert found["results"][0]["ending"] == "goal"
    assert not any(row["refused_actions"] or row["forfeits"] for row in found["bots"])


def test_the_examples_play_over_the_socket():
    done = run_apart("match", "--map", SMALL, "--bots", f"{OPPORTUNIST},{HAULER}", "--seed", 1, "--json")
    result = json.loads(done.stdout)
    assert (result["winner"], result["ending"]) == ("Hauler", "goal")
    assert [player["refused_actions"] for player in result["players"]] == [0, 0]


async def test_the_hauler_connects_to_a_server_and_beats_its_random_bot():
    async with running_server(ServerSettings(host="127.0.0.1", port=0)) as server:
        game = ("--against", "random", "--map", SMALL, "--seed", 1)
        done = await asyncio.to_thread(run_apart, "connect", server.url, "--bot", HAULER, *game, "--json")
    result = json.loads(done.stdout)
    assert (result["winner"], result["ending"]) == ("Hauler", "goal")


def test_the_training_example_learns():
    learner = runpy.run_path(str(ROOT / "examples" / "train_policy.py"))["Learner"](seed=0)
    before = learner.income(games=5)
    learner.train(games=15)
    assert learner.income(games=5) > before + 15


@pytest.mark.parametrize("page", ["arena.md", "writing-a-bot.md", "learning-environment.md"])
def test_listings_come_from_the_examples(page):
    examples = [path.read_text("utf-8") for path in (ROOT / "examples").glob("*.py")]
    listings = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert listings
    for listing in listings:
        assert any(listing in example for example in examples), listing


@pytest.mark.parametrize(("script", "words"), [("random_episode.py", "player_1"), ("compare_settings.py", "eager")])
def test_the_scripts_run(script, words):
    done = subprocess.run([sys.executable, ROOT / "examples" / script], capture_output=True, text=True, check=True)
    assert words in done.stdout
