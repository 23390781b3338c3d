"""The chooser of `neural`: the networks of the running phase answer the long-term questions."""

from collections.abc import Collection

import numpy as np

from agent.papers.neural.offers import OptionSet
from agent.papers.neural.strategy import StrategyLayer
from agent.papers.neural.weights import MAY_DECLINE, NeuralWeights, Perceptron, Question
from agent.tours.chooser import OPTIONS_SHOWN, Chooser
from agent.tours.plan import Plan
from crayonrails.graph.arrays import Floats
from crayonrails.view import View

_TIE_BREAK = 1e-9


class NeuralChooser(StrategyLayer):
    """At a `temperature` of 1 it samples options by the networks' odds, and at 0 it takes the likeliest."""

    def __init__(
        self, inner: Chooser, decides: Collection[Question], weights: NeuralWeights, temperature: float, seed: int
    ) -> None:
        super().__init__(inner, decides)
        self._networks = {
            (phase, question): Perceptron.of(layers)
            for phase, networks in weights.networks.items()
            for question, layers in networks.items()
        }
        self._temperature = max(temperature, _TIE_BREAK)
        self._rng = np.random.default_rng(seed)
        self._noise: dict[Question, list[float]] = {}
        """Gumbel noise for each option. It lasts for a tour, since one turn's exploring hardly shows in the result."""
        self._reasons: list[str] = []

    def pick(self, view: View, offer: OptionSet) -> int:
        scores = self._networks[self.tracker.phase, offer.question].scores(offer.rows)
        if offer.question in MAY_DECLINE:
            scores = np.append(0.0, scores)
        noise = self._noise.setdefault(offer.question, [])
        noise += self._rng.gumbel(size=max(len(scores) - len(noise), 0)).tolist()
        taken = int((scores + self._temperature * np.array(noise[: len(scores)])).argmax())
        if self.explains:
            self._reasons.append(self._reason(view, offer, scores, taken))
        return taken

    def choose_tour(self, view: View) -> Plan:
        self._noise, self._reasons = {}, []
        plan = super().choose_tour(view)
        reasons, self._reasons = self._reasons, []
        return plan._replace(reasons=(*plan.reasons, *reasons))

    def observe(self, view: View) -> None:
        super().observe(view)
        self._reasons = []

    def spending_reason(self) -> str:
        return "; ".join(filter(None, [*self._reasons, super().spending_reason()]))

    def _reason(self, view: View, offer: OptionSet, scores: Floats, taken: int) -> str:
        shares = np.exp(scores - scores.max())
        order = sorted(range(len(scores)), key=lambda index: (index != taken, -scores[index]))
        chosen, *others = (
            f"{self._name(view, offer, index)} ({shares[index] / shares.sum():.0%})" for index in order[:OPTIONS_SHOWN]
        )
        return f"the {self.tracker.phase} {offer.question} network chose {chosen} over {', '.join(others)}"

    def _name(self, view: View, offer: OptionSet, index: int) -> str:
        option = offer.options[index]
        if offer.question == "major":
            return self.evaluator.graph.cities[option].name
        if offer.question == "upgrade":
            return f"{'a' if index else 'keeping the'} {view.board.rules.trains[option].name}"
        return f"{option - offer.options[0]} ahead of need" if index else "nothing ahead of need"
