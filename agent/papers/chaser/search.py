"""The four moving-target searches (MTS) of the paper. Each moves a hunter one state at a time."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from random import Random
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

Algorithm = Literal["bmts", "wmts", "cdmts", "amts"]


class StateSpace(Protocol):
    """States are integers, and every move costs 1."""

    def neighbours(self, state: int) -> Sequence[int]: ...

    def distance(self, a: int, b: int) -> int:
        """Returns a lower bound on the number of moves from `a` to `b`."""


class MTSSettings(Struct, frozen=True, forbid_unknown_fields=True):
    algorithm: Algorithm = "amts"
    epsilon: Annotated[float, Meta(ge=0, le=10)] = 0.5
    delta: Annotated[float, Meta(ge=0, le=100)] = 2.0
    commitment: Annotated[int, Meta(ge=1, le=1000)] = 10
    deliberation: Annotated[int, Meta(ge=1, le=10_000)] = 25
    abstract_distance: Annotated[int, Meta(ge=1, le=100)] = 3

    def new_search(self, space: StateSpace, rng: Random) -> "MTS":
        searches = {"bmts": BasicMTS, "wmts": WeightedMTS, "cdmts": CommitmentMTS, "amts": AbstractionMTS}
        return searches[self.algorithm](self, space, rng)


class MTS(ABC):
    """The search for one chase. While it has no target, it explores the least recently visited neighbour."""

    def __init__(self, settings: MTSSettings, space: StateSpace, rng: Random) -> None:
        self.settings, self.space, self.rng = settings, space, rng
        self.exploring_moves = 0
        """The number of moves to a least recently visited neighbour."""
        self.explored = False
        """Whether the last move explored, rather than followed a path to the target."""
        self.expanded = 0
        """The number of states expanded while chasing, which measures work the same way on any machine."""
        self._moves = 0
        self._last_visit: dict[int, int] = {}

    def move(self, here: int, target: int | None) -> int:
        """Returns the next state. `here` must have a neighbour. `target` is None while it is out of range."""
        self._moves += 1
        self._last_visit[here] = self._moves
        self.explored = False
        if (following := self._chase(here, target)) is not None:
            return following
        self.exploring_moves += 1
        self.explored = True
        following, oldest = here, self._moves
        for near in self.space.neighbours(here):
            if (visit := self._last_visit.get(near, 0)) < oldest:
                following, oldest = near, visit
        return following

    def reveal(self, here: int, radius: int) -> None:  # noqa: B027
        """Shows the search the states within `radius` moves. Only a search that keeps a map needs them."""

    @abstractmethod
    def _chase(self, here: int, target: int | None) -> int | None:
        """Returns the next state, or None to explore."""

    def _expand(self, state: int) -> Sequence[int]:
        self.expanded += 1
        return self.space.neighbours(state)


class BasicMTS(MTS):
    """BMTS: real-time search that learns a heuristic for each pair of the hunter's state and the target's."""

    def __init__(self, settings: MTSSettings, space: StateSpace, rng: Random) -> None:
        super().__init__(settings, space, rng)
        self.learned: defaultdict[int, dict[int, float]] = defaultdict(dict)
        """The heuristic values that have risen above their initial ones, by goal and then by state."""
        self.goal: int | None = None
        self._weight = 1.0

    def heuristic(self, state: int, goal: int) -> float:
        return self.learned[goal].get(state) or self._weight * self.space.distance(state, goal)

    def _chase(self, here: int, target: int | None) -> int | None:
        self._set_goal(here, target)
        return None if target is None else self._greedy_move(here, target, self._expand(here))

    def _set_goal(self, here: int, target: int | None) -> None:
        """A step of the target changes the distance by at most 1, so the new goal's heuristic bounds the old one's."""
        before, self.goal = self.goal, target
        if before is not None and target is not None and before != target and target in self.space.neighbours(before):
            self._raise_heuristic(here, before, self.heuristic(here, target) - 1)

    def _raise_heuristic(self, state: int, goal: int, value: float) -> None:
        if value > self.heuristic(state, goal):
            self.learned[goal][state] = value

    def _greedy_move(self, here: int, goal: int, choices: Sequence[int]) -> int:
        """Returns the choice with the lowest heuristic, breaking ties at random, and updates that of `here`."""
        values = [self.heuristic(near, goal) for near in choices]
        lowest = min(values)
        self._raise_heuristic(here, goal, lowest + 1)
        if values.count(lowest) == 1:
            return choices[values.index(lowest)]
        return self.rng.choice([near for near, value in zip(choices, values, strict=True) if value == lowest])


class WeightedMTS(BasicMTS):
    """WMTS: ε-search and δ-search, which accept a longer path in return for less exploration.

    The initial heuristic is weighted by 1 + ε. While the target stands on the hunter's own path, the hunter takes at
    most 1 + δ times as many moves as going back along that path would.
    """

    def __init__(self, settings: MTSSettings, space: StateSpace, rng: Random) -> None:
        super().__init__(settings, space, rng)
        self._weight += settings.epsilon
        self._path: dict[int, int] = {}
        self._slack: float | None = None
        """The number of moves that may still be lost, compared with the known path."""

    def _chase(self, here: int, target: int | None) -> int | None:
        index = self._path
        extend_without_loops(index, here)
        if target is None or target not in index:
            self._slack = None
            return super()._chase(here, target)
        self._set_goal(here, target)
        known = index[here] - index[target]
        slack = self.settings.delta * known if self._slack is None else self._slack

        def loss(near: int) -> int:
            return 1 + (abs(index[near] - index[target]) if near in index else known + 1) - known

        around = self._expand(here)
        following = self._greedy_move(here, target, [near for near in around if loss(near) <= slack] or around)
        self._slack = slack - loss(following)
        return following


class CommitmentMTS(BasicMTS):
    """CDMTS: keeps one goal for `commitment` downhill moves, and searches offline to leave a heuristic depression."""

    _downhill_moves = 0

    def _chase(self, here: int, target: int | None) -> int | None:
        if self.goal is None or self.goal == here or self._downhill_moves >= self.settings.commitment:
            self._set_goal(here, target)
            self._downhill_moves = 0
        if (goal := self.goal) is None:
            return None
        around = self._expand(here)
        if min(self.heuristic(near, goal) for near in around) < self.heuristic(here, goal):
            self._downhill_moves += 1
        else:
            self._downhill_moves = 0
            self._deliberate(here, goal)
        return self._greedy_move(here, goal, around)

    def _deliberate(self, here: int, goal: int) -> None:
        """Searches best-first for the depression's boundary, then raises the values inside to slope towards it."""
        frontier, inside, seen = [(self.heuristic(here, goal), here)], set[int](), {here}
        while frontier and len(inside) < self.settings.deliberation:
            value, state = heappop(frontier)
            inside.add(state)
            for near in self._expand(state):
                if near not in seen:
                    seen.add(near)
                    heappush(frontier, (self.heuristic(near, goal), near))
            if frontier and frontier[0][0] < value:
                break
        while frontier and inside:
            value, state = heappop(frontier)
            for near in self._expand(state):
                if near in inside:
                    inside.remove(near)
                    self._raise_heuristic(near, goal, value + 1)
                    heappush(frontier, (value + 1, near))


class AbstractionMTS(MTS):
    """AMTS: learns no heuristic, but groups the states that it visits, and plans from one group's head to the next."""

    def __init__(self, settings: MTSSettings, space: StateSpace, rng: Random) -> None:
        super().__init__(settings, space, rng)
        self.group: dict[int, int] = {}
        """The head of each known state's group, which is fewer than `abstract_distance` moves away."""
        self._from_head: dict[int, int] = {}
        self._adjacent: dict[int, list[int]] = {}
        self._abstract_moves: deque[int] = deque()
        self._real_moves: deque[int] = deque()
        self._seeks_ungrouped = False

    def reveal(self, here: int, radius: int) -> None:
        """Groups the states as if it had visited them, nearest first. Old groups go, since edges may have closed."""
        for memory in (self.group, self._from_head, self._adjacent, self._abstract_moves, self._real_moves):
            memory.clear()
        ring = [here]
        for _ in range(radius + 1):
            for state in ring:
                self._add_to_group(state)
            around = dict.fromkeys(near for state in ring for near in self.space.neighbours(state))
            ring = [near for near in around if near not in self.group]

    def _chase(self, here: int, target: int | None) -> int | None:
        if here not in self.group:
            self._add_to_group(here)
        if self._real_moves and self._real_moves[0] not in self.space.neighbours(here):
            self._real_moves.clear()  # The space has changed since the plan was made.
            self._abstract_moves.clear()
        if not self._real_moves and (target is not None or self._abstract_moves):
            self._real_moves += self._plan_real_moves(here, target)
        self.explored = self._seeks_ungrouped
        return self._real_moves.popleft() if self._real_moves else None

    def _add_to_group(self, state: int) -> None:
        group, from_head = self.group, self._from_head
        known = [near for near in self.space.neighbours(state) if near in group]
        nearest = min(known, key=from_head.__getitem__, default=None)
        if nearest is not None and from_head[nearest] + 1 < self.settings.abstract_distance:
            group[state], from_head[state] = group[nearest], from_head[nearest] + 1
        else:
            group[state], from_head[state], self._adjacent[state] = state, 0, []
        own = group[state]
        for near in known:
            if group[near] != own and group[near] not in self._adjacent[own]:
                self._adjacent[own].append(group[near])
                self._adjacent[group[near]].append(own)

    def _plan_real_moves(self, here: int, target: int | None) -> list[int]:
        """Returns a path to the next head, to the target, or to the nearest state that has no group."""
        group, heads = self.group, self._abstract_moves
        self._seeks_ungrouped = False
        if target is not None and target not in group:
            self._seeks_ungrouped = True
            heads.clear()
            return _breadth_first(
                here,
                lambda state: state not in group,
                lambda state: sorted(self._expand(state), key=lambda near: self.space.distance(near, target)),
            )
        if target is not None:
            self._plan_abstract_moves(group[here], group[target])
        head = heads.popleft() if heads else group[here]
        end = head if heads or target is None else target
        crossed = (group[here], head)
        return _breadth_first(
            here, end.__eq__, lambda state: [near for near in self._expand(state) if group.get(near) in crossed]
        )

    def _plan_abstract_moves(self, own: int, wanted: int) -> None:
        """Updates the list of groups to cross. If the target has not gone far, only the end of the list changes."""
        heads = self._abstract_moves
        if own == wanted:
            heads.clear()
        elif len(heads) > 1 and heads[-2] == wanted:
            heads.pop()
        elif heads and wanted in self._adjacent[heads[-1]]:
            heads.append(wanted)
        elif not heads or heads[-1] != wanted:
            heads.clear()
            heads += _breadth_first(own, wanted.__eq__, self._expand_group)

    def _expand_group(self, head: int) -> list[int]:
        self.expanded += 1
        return self._adjacent[head]


def extend_without_loops(path: dict[int, int], state: int) -> None:
    """Adds a state to a path, which maps each state to its index. A return to an earlier state cuts the loop out."""
    index = path.setdefault(state, len(path))
    while len(path) > index + 1:
        path.popitem()


def _breadth_first(start: int, is_goal: Callable[[int], bool], successors: Callable[[int], Iterable[int]]) -> list[int]:
    """Returns the states after `start` on a shortest path to a goal, or an empty list if there is no path."""
    parent, queue = {start: start}, deque([start])
    while queue:
        state = queue.popleft()
        for near in successors(state):
            if near not in parent:
                parent[near] = state
                if is_goal(near):
                    path = [near]
                    while parent[path[-1]] != start:
                        path.append(parent[path[-1]])
                    return path[::-1]
                queue.append(near)
    return []
