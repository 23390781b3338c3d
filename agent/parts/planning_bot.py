"""The base class of all planners: an HTN over a router, some knowledge and a chooser."""

from agent.htn.executor import Executor
from agent.parts.part import Part, assemble
from agent.tours.warmup import load_kernels
from crayonrails import Action, Board, Bot, View


class PlanningBot(Bot):
    """A subclass only lists its `parts`. Parts that are passed to the constructor replace them."""

    parts: tuple[Part, ...] = ()

    def __init__(self, *parts: Part) -> None:
        self.parts = parts or self.parts

    @classmethod
    def warm_up(cls) -> None:
        load_kernels()
        for part in cls.parts:
            part.warm_up()

    def prepare(self, board: Board) -> None:
        assembly = assemble(self.parts, board, self.rng, self.budget)
        self.chooser = assembly.chooser
        if self.explain:
            self.chooser.start_explaining()
        self.executor = Executor(self.chooser, assembly.spare_loads, self.explain)

    def act(self, view: View) -> Action:
        return self.executor.next_action(view)
