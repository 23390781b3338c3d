"""AMTS: learns no distances, but groups the places that it visits, and plans from one group's head to the next."""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random

from agent.papers.chaser.hunter import Hunter, Space


class AbstractingHunter(Hunter):
    """Every place of a group is less than `abstract_distance` moves from the group's head, which also names it."""

    def __init__(self, space: Space, rng: Random, abstract_distance: int) -> None:
        super().__init__(space, rng)
        self._abstract_distance = abstract_distance
        self.group: dict[int, int] = {}
        self._from_head: dict[int, int] = {}
        self._bordering: dict[int, list[int]] = {}
        self._abstract_moves: deque[int] = deque()
        self._real_moves: deque[int] = deque()
        self._seeking_new_ground = False

    def look_around(self, here: int, radius: int) -> None:
        """Groups these places as if it had visited them, nearest first. Older groups go: their ways may be closed."""
        for memory in (self.group, self._from_head, self._bordering, self._abstract_moves, self._real_moves):
            memory.clear()
        ring = [here]
        for _ in range(radius + 1):
            for place in ring:
                self._join_group(place)
            around = dict.fromkeys(near for place in ring for near in self.space.neighbours(place))
            ring = [near for near in around if near not in self.group]

    def chase(self, here: int, target: int | None) -> int | None:
        if here not in self.group:
            self._join_group(here)
        if self._real_moves and self._real_moves[0] not in self.space.neighbours(here):
            self._real_moves.clear()  # The space has changed under the plan.
            self._abstract_moves.clear()
        if not self._real_moves and (target is not None or self._abstract_moves):
            self._real_moves += self._plan(here, target)
        self.explored = self._seeking_new_ground
        return self._real_moves.popleft() if self._real_moves else None

    def _join_group(self, place: int) -> None:
        group, from_head = self.group, self._from_head
        known = [near for near in self.space.neighbours(place) if near in group]
        nearest = min(known, key=from_head.__getitem__, default=None)
        if nearest is not None and from_head[nearest] + 1 < self._abstract_distance:
            group[place], from_head[place] = group[nearest], from_head[nearest] + 1
        else:
            group[place], from_head[place], self._bordering[place] = place, 0, []
        own = group[place]
        for near in known:
            if group[near] != own and group[near] not in self._bordering[own]:
                self._bordering[own].append(group[near])
                self._bordering[group[near]].append(own)

    def _plan(self, here: int, target: int | None) -> list[int]:
        """One real move list: to the next head, to the target, or to the nearest place without a group."""
        group, heads = self.group, self._abstract_moves
        self._seeking_new_ground = False
        if target is not None and target not in group:
            self._seeking_new_ground = True
            heads.clear()
            return self._to_new_ground(here, target)
        if target is not None:
            self._aim(group[here], group[target])
        head = heads.popleft() if heads else group[here]
        end = head if heads or target is None else target
        crossed = (group[here], head)
        return _shortest(
            here, end.__eq__, lambda place: [near for near in self.look_round(place) if group.get(near) in crossed]
        )

    def _aim(self, own: int, wanted: int) -> None:
        """Brings the abstract move list up to date. A target that has not gone far only changes its end."""
        heads = self._abstract_moves
        if own == wanted:
            heads.clear()
        elif len(heads) > 1 and heads[-2] == wanted:
            heads.pop()
        elif heads and wanted in self._bordering[heads[-1]]:
            heads.append(wanted)
        elif not heads or heads[-1] != wanted:
            heads.clear()
            heads += _shortest(own, wanted.__eq__, self._groups_round)

    def _groups_round(self, group: int) -> list[int]:
        self.examined += 1
        return self._bordering[group]

    def _to_new_ground(self, here: int, target: int) -> list[int]:
        def towards_target(place: int) -> list[int]:
            return sorted(self.look_round(place), key=lambda near: self.space.distance(near, target))

        return _shortest(here, lambda place: place not in self.group, towards_target)


def _shortest(start: int, is_end: Callable[[int], bool], onward: Callable[[int], Iterable[int]]) -> list[int]:
    """Breadth first: the places after `start` on the way to the nearest end. Empty if there is none."""
    came_from, pending = {start: start}, deque([start])
    while pending:
        place = pending.popleft()
        for near in onward(place):
            if near not in came_from:
                came_from[near] = place
                if is_end(near):
                    way = [near]
                    while came_from[way[-1]] != start:
                        way.append(came_from[way[-1]])
                    return way[::-1]
                pending.append(near)
    return []
