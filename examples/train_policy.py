"""Learns to earn money in short solo games, with numpy alone: it fits each option's reward and picks the best."""

import numpy as np

from crayonrails.env import CrayonRailsEnv

RULES = {"turn_limit": 15, "events": False, "start_cash": 150, "cash_to_win": 1000}
TABLE_OF = {"place": "cities", "run_to": "cities", "build_to": "cities", "pick_up": "goods", "drop": "goods"}
WIDTH = 11


def potential(cities: np.ndarray) -> float:
    """The potential for reward shaping. Random play seldom delivers, so progress towards a delivery is rewarded too."""
    *_, price, steps, _, _, due, offered = cities.T
    return 100 * float(np.max(np.maximum(0.7 * due, 0.3 * offered) * np.exp(-3 * (price + steps))))


class Learner:
    """Each kind of option has a linear model, on a constant and the features of the option's city or good."""

    def __init__(self, seed: int = 0) -> None:
        self.env = CrayonRailsEnv("generated:1:24x24", players=1, rules=RULES, payout_reward=1)
        self.rng = np.random.default_rng(seed)
        kinds = [option.kind for option in self.env.menu.options]
        self.weights = {kind: np.zeros(WIDTH) for kind in kinds}
        self.samples: dict[str, list[tuple[np.ndarray, float]]] = {kind: [] for kind in kinds}

    def describe(self, tables: dict[str, np.ndarray], option: int) -> tuple[str, np.ndarray]:
        kind, subject = self.env.menu.options[option]
        features = [1, *tables[TABLE_OF[kind]][subject]] if kind in TABLE_OF else [1]
        return kind, np.pad(features, (0, WIDTH - len(features)))

    def play(self, seed: int, learning: bool = False) -> float:
        """One game's income."""
        income = 0.0
        self.env.reset(seed)
        seen, *_ = self.env.last()
        for _ in self.env.agent_iter():
            tables = self.env.features.split(seen["observation"])
            options = self.rng.permutation(np.flatnonzero(seen["action_mask"]))
            described = [self.describe(tables, option) for option in options]
            exploring = self.rng.random() < (0.3 if learning else 0.05)
            choice = 0 if exploring else np.argmax([self.weights[kind] @ row for kind, row in described])
            self.env.step(options[choice])
            seen, reward, terminated, truncated, _ = self.env.last()
            income += reward
            if learning:
                progress = potential(self.env.features.split(seen["observation"])["cities"]) - potential(
                    tables["cities"]
                )
                kind, row = described[choice]
                self.samples[kind].append((row, reward + progress))
            if terminated or truncated:
                break
        return income

    def train(self, games: int) -> None:
        """Plays, and after each game fits every model again by ridge regression."""
        for seed in self.rng.integers(1000, 2**31, games):
            self.play(seed, learning=True)
            for kind, samples in self.samples.items():
                if samples:
                    rows, rewards = map(np.array, zip(*samples, strict=True))
                    self.weights[kind] = np.linalg.solve(rows.T @ rows + 0.01 * np.eye(WIDTH), rows.T @ rewards)

    def income(self, games: int = 20) -> float:
        """The mean income on held-out deals."""
        return float(np.mean([self.play(seed) for seed in range(games)]))


if __name__ == "__main__":
    learner = Learner()
    print(f"income a game before training: {learner.income():.1f}")
    learner.train(games=40)
    print(f"income a game after training: {learner.income():.1f}")
