import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import wrappers

from crayonrails import BadInput, Discard, EndTurn
from crayonrails.bot import find_bot
from crayonrails.env import CrayonRailsEnv
from tests.arena.support import SMALL


def short_game(players=2, **rules):
    return CrayonRailsEnv(SMALL, players, {"turn_limit": 12} | rules)


def final_steps(env, choose):
    """Each agent's total reward, and whether it was terminated and truncated."""
    totals, ends = dict.fromkeys(env.agents, 0), {}
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last(observe=False)
        totals[agent] += reward
        ends[agent] = (totals[agent], terminated, truncated)
        env.step(None if terminated or truncated else choose(agent))
    return ends


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("players", [1, 3])
def test_pettingzoo_api(players):
    api_test(short_game(players), num_cycles=100)


def wrapped(env):
    """As PettingZoo wraps its own board games."""
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(wrappers.TerminateIllegalWrapper(env, -1)))


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoos_wrappers_keep_the_api_and_end_the_game_at_a_masked_option():
    api_test(env := wrapped(short_game()), num_cycles=20)
    env.reset(0)
    env.step(np.argmin(env.last()[0]["action_mask"]))
    assert final_steps(env, None) == {"player_0": (-1, True, True), "player_1": (0, True, True)}


@pytest.mark.parametrize("option", [0.7, "0", [0], np.array([0]), None])
def test_what_is_no_whole_number_is_not_taken_for_an_option(option):
    env = short_game()
    env.reset(0)
    with pytest.raises(BadInput, match="an option's whole number"):
        env.step(option)


def test_a_copy_plays_on_alone_and_a_deep_one_shares_the_board():
    env = short_game()
    env.reset(0)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    for each in (*twins, env):
        assert each.agent_selection == "player_0"
        each.step(Discard())
    assert {each.view("player_0").hand for each in twins} == {env.view("player_0").hand}
    assert twins[0].board is env.board


def test_each_agents_space_keeps_its_own_seed():
    spaces = list(map((env := short_game()).observation_space, env.possible_agents))
    for space in spaces:
        space.seed(1)
    assert np.array_equal(*(space.sample()["observation"] for space in spaces))


def test_pettingzoo_seeding():
    seed_test(short_game, num_cycles=100)


def test_the_seed_decides_the_deal():
    env, hands = short_game(), []
    for seed in (1, 2, 1):
        env.reset(seed)
        hands.append(env.view("player_0").hand)
    assert hands[0] == hands[2] != hands[1]


def test_the_turn_limit_truncates():
    env = short_game()
    env.reset(0)
    assert set(final_steps(env, lambda _: EndTurn()).values()) == {(0, False, True)}


def test_a_bot_can_take_a_seat_and_its_win_is_rewarded():
    env, swift = short_game(turn_limit=300), find_bot("swift").create(0, 1)
    env.reset(0)
    swift.prepare(env.board)
    ends = final_steps(env, lambda agent: swift.act(env.view(agent)) if agent == "player_1" else 0)
    assert ends == {"player_0": (-1, True, False), "player_1": (1, True, False)}


def test_a_masked_option_is_refused_and_a_waiting_agent_has_none():
    env = short_game()
    env.reset(0)
    with pytest.raises(BadInput, match="not legal now"):
        env.step(np.argmin(env.observe("player_0")["action_mask"]))
    assert env.agent_selection == "player_0"
    assert not env.observe("player_1")["action_mask"].any()


def test_closed_hands_stay_closed():
    env = short_game(open_hands=False)
    env.reset(0)
    env.step(Discard())
    assert env.view("player_0").hand
    assert not env.view("player_0").position.players[1].hand
    assert not env.view("player_1").position.players[0].hand
