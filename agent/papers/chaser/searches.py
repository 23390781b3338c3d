"""The four searches by name, with their settings."""

from random import Random
from typing import Annotated, Literal

from msgspec import Meta, Struct

from agent.papers.chaser.abstraction import AbstractingHunter
from agent.papers.chaser.basic import BasicHunter
from agent.papers.chaser.committed import CommittedHunter
from agent.papers.chaser.hunter import Hunter, Space
from agent.papers.chaser.weighted import WeightedHunter

Algorithm = Literal["bmts", "wmts", "cdmts", "amts"]


class Search(Struct, frozen=True, forbid_unknown_fields=True):
    algorithm: Algorithm = "amts"
    epsilon: Annotated[float, Meta(ge=0, le=10)] = 0.5
    delta: Annotated[float, Meta(ge=0, le=100)] = 2.0
    commitment: Annotated[int, Meta(ge=1, le=1000)] = 10
    deliberation: Annotated[int, Meta(ge=1, le=10_000)] = 25
    abstract_distance: Annotated[int, Meta(ge=1, le=100)] = 3

    def hunter(self, space: Space, rng: Random) -> Hunter:
        match self.algorithm:
            case "bmts":
                return BasicHunter(space, rng)
            case "wmts":
                return WeightedHunter(space, rng, self.epsilon, self.delta)
            case "cdmts":
                return CommittedHunter(space, rng, self.commitment, self.deliberation)
            case "amts":
                return AbstractingHunter(space, rng, self.abstract_distance)
