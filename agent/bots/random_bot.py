"""The weakest baseline."""

from crayonrails import Action, Bot, View


class RandomBot(Bot):
    """Picks a kind of action at random, and then one legal action of that kind."""

    def act(self, view: View) -> Action:
        by_kind: dict[type, list[Action]] = {}
        for action in view.legal_actions():
            by_kind.setdefault(type(action), []).append(action)
        return self.rng.choice(self.rng.choice(list(by_kind.values())))
