"""PettingZoo's turn-taking interface over the referee."""

import operator
import random
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from crayonrails.actions import Action, EndTurn
from crayonrails.env.encoding import Features, Menu
from crayonrails.errors import BadInput
from crayonrails.events import Delivered, Event
from crayonrails.graph import dijkstra
from crayonrails.loader.load import DEFAULT_BOARD, load_board
from crayonrails.local import MAX_ACTIONS_A_TURN
from crayonrails.referee.game import Game, cards_in_play, check_setup, new_deck
from crayonrails.view import Observer, View


class CrayonRailsEnv(AECEnv):  # type: ignore[misc]
    """An agent steps repeatedly until its turn is over.

    The winner gets 1 and the others -1. A delivery also earns its payout times `payout_reward`.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "crayonrails_v0", "render_modes": [], "is_parallelizable": False}
    render_mode = None

    def __init__(
        self,
        board: str | Path = DEFAULT_BOARD,
        players: int = 2,
        rules: Mapping[str, Any] | None = None,
        payout_reward: float = 0.0,
    ) -> None:
        super().__init__()
        self.board = load_board(board, rules)
        check_setup(self.board, players, cards_in_play(self.board))
        dijkstra.warm_up()
        self.menu = Menu(self.board)
        self.features = Features(self.board, players)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        size = len(self.menu.options)
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self.possible_agents}
        observation = spaces.Dict(observation=self.features.space, action_mask=spaces.Box(0, 1, (size,), np.int8))
        # A space has a random stream, which seeding one agent's must not reset for another.
        self.observation_spaces = {agent: deepcopy(observation) for agent in self.possible_agents}
        self._payout_reward = payout_reward
        self._seeds = random.Random()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.agents = list(self.possible_agents)
        players = len(self.agents)
        self._game = Game(self.board, players, new_deck(self.board, self._seeds.getrandbits(64)))
        self._observers = [Observer(self.board, players, seat) for seat in range(players)]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._actions_this_turn = 0
        self._advance(self._game.deal)

    def view(self, agent: str) -> View:
        """A copy of what the agent sees, for features of your own or for a `Bot` in its seat."""
        game, seat = self._game, self.possible_agents.index(agent)
        news = list(self._view.news) if seat == self._view.seat else []
        return View(self.board, game.position_for(seat), game.track.copy(), seat, news)

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._view if agent == self.possible_agents[self._view.seat] else self.view(agent)
        mask = np.zeros(len(self.menu.options), np.int8)
        if view is self._view:
            mask[list(self._legal())] = 1
        return {"observation": self.features.flat(view), "action_mask": mask}

    def step(self, action: "int | np.integer[Any] | Action | None") -> None:
        """Takes an option's number, or any action of the protocol. An illegal one raises and changes nothing."""
        agent: str = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        action = action if isinstance(action, Action) else self._action_of(action)
        turn = self._game.position.turn
        events = self._game.apply(turn.seat, action)
        self._actions_this_turn = self._actions_this_turn + 1 if self._game.position.turn is turn else 0
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        self.rewards[agent] = self._payout_reward * sum(e.demand.payout for e in events if isinstance(e, Delivered))
        if self._game.position.ending:
            self._finish()
        self._accumulate_rewards()
        self._advance(events)

    def _action_of(self, option: Any) -> Action:
        try:
            return self._legal()[operator.index(option)]
        except TypeError:
            raise BadInput(f"a step takes an option's whole number or an action, not {option!r:.80}") from None
        except KeyError:
            raise BadInput(f"option {option} is not legal now: choose one that the action mask allows") from None

    def _advance(self, events: list[Event]) -> None:
        game, seat = self._game, self._game.position.turn.seat
        for listener, observer in enumerate(self._observers):
            observer.observe(game.events_for(listener, events))
        self.agent_selection = self.possible_agents[seat]
        self._view = self._observers[seat].view(game.position_for(seat))
        self._legal_now: dict[int, Action] | None = None

    def _legal(self) -> dict[int, Action]:
        if self._legal_now is None:
            legal = self.menu.legal(self._view)
            if self._actions_this_turn >= MAX_ACTIONS_A_TURN:  # Loading and dropping could go on for ever.
                legal = {number: action for number, action in legal.items() if action == EndTurn()}
            self._legal_now = legal
        return self._legal_now

    def _finish(self) -> None:
        position = self._game.position
        for seat, agent in enumerate(self.possible_agents):
            (self.truncations if position.ending == "turn_limit" else self.terminations)[agent] = True
            if position.winner is not None:
                self.rewards[agent] += 1 if seat == position.winner else -1
