"""Nothing that a bot is handed can change a game, or what another bot sees."""

import copy
import pickle
from collections import Counter
from contextlib import suppress

import msgspec
import pytest

from crayonrails import Bot, EndTurn, load_board
from crayonrails.bot import find_bot
from crayonrails.env import CrayonRailsEnv
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from tests.kit.reachable import reachable
from tests.staging import snapshot, tiny_board

RULES = {"turn_limit": 25}


def vandalise(values):
    """Empties or overwrites all that lets it. Returns what did."""
    changed = []
    for value in values:
        with suppress(TypeError, AttributeError):
            value.clear()
            changed.append(value)
        for name in () if isinstance(value, str | int | tuple | frozenset | dict) else dir(value):
            with suppress(TypeError, AttributeError):
                if not name.startswith("_"):
                    setattr(value, name, None)
                    changed.append(value)
    return changed


@pytest.mark.parametrize("name", ["simple", "north-america", "generated:1:24x24"])
def test_no_part_of_a_board_can_be_changed(name):
    assert vandalise(reachable(load_board(name))) == []


def test_changing_the_board_raises_in_the_bots_own_code():
    class Careless(Bot):
        def act(self, view):
            view.board.sources["Coal"].pop()

    (driver,) = play_out(Match.begin(tiny_board(), [Seat("slip", "slip")], 0), [Careless()])
    assert 'sources["Coal"].pop()' in driver.failure and "change a copy instead" in driver.failure


def test_a_copy_of_a_part_of_the_board_can_be_changed():
    sources = tiny_board().sources
    for twin in sources.copy(), copy.copy(sources), copy.deepcopy(sources), pickle.loads(pickle.dumps(sources)):
        assert twin.pop("Coal") == sources["Coal"]
    assert copy.deepcopy(sources)["Coal"].pop() == sources["Coal"].copy().pop()
    assert msgspec.json.encode(sources) == msgspec.json.encode(copy.deepcopy(sources))


class Idler(Bot):
    def act(self, view):
        return EndTurn()


class Vandal(Bot):
    def act(self, view):
        vandalise(reachable(view, skip=view.board))
        return EndTurn()


def test_a_bot_that_wrecks_each_view_changes_no_game():
    board, seats = load_board("north-america", RULES), [Seat(name, name) for name in "abc"]
    ends = []
    for third in Idler(), Vandal():
        match, swift = Match.begin(board, seats, seed=2), find_bot("swift")
        drivers = play_out(match, [swift.create(2, 0), swift.create(2, 1), third])
        assert [driver.failure for driver in drivers] == [None] * 3
        ends.append(snapshot(match.game))
    assert ends[0] == ends[1]


def test_wrecking_a_view_of_the_environment_changes_no_observation():
    observed = []
    for wrecks in False, True:
        env = CrayonRailsEnv("simple", players=2)
        env.reset(seed=1)
        observed.append([])
        for _ in range(12):
            for agent in env.agents if wrecks else ():
                vandalise(reachable(env.view(agent), skip=env.board))
            observation = env.observe(env.agent_selection)
            observed[-1].append(observation["observation"].tolist())
            env.step(observation["action_mask"].nonzero()[0][-1])
    assert observed[0] == observed[1]


def test_views_share_nothing_that_can_be_changed():
    views = []

    class Keeper(find_bot("swift").cls):
        def act(self, view):
            views.append(view)
            return super().act(view)

    board = load_board("north-america", {"turn_limit": 12})
    match = Match.begin(board, [Seat(name, name) for name in "ab"], seed=2)
    play_out(match, [Keeper(), Keeper()])
    assert any(view.position.active_events for view in views)
    holders = [match.game.position, match.game.track, match.game.deal, *views]
    owners = Counter(id(part) for holder in holders for part in reachable(holder, skip=board))
    shared = [part for view in views for part in reachable(view, skip=board) if owners[id(part)] > 1]
    assert shared and vandalise(shared) == []
