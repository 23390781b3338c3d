"""Retrains the current weights on the uploaded games, and publishes the result only if it plays better."""

import secrets

from msgspec import Struct

from agent.papers.neural.service.learner import Learner, Trial
from crayonrails.errors import BadInput
from crayonrails.system.files import located
from server_stub.weights.store import Progress, Release, Store

MOST_REFINEMENTS = 3


class Outcome(Struct, frozen=True):
    """`version` is the current one afterwards. `trial` is null if the weights did not change."""

    version: int
    published: bool
    games: int
    trial: Trial | None

    def __str__(self) -> str:
        verdict = f"Published version {self.version}" if self.published else f"Version {self.version} stays"
        if self.trial is None:
            return f"{verdict}: the uploads did not change the weights"
        lead = f"{self.trial.turns_saved:.2f} turns on {self.trial.deals} deals (p = {self.trial.p_value:.3f})"
        return f"{verdict}: the retrained weights saved {lead}"


class School:
    def __init__(self, store: Store, learner: Learner, deals: int) -> None:
        self._store, self._learner, self._deals = store, learner, deals

    def current(self) -> Release:
        """A new store starts with the learner's own weights."""
        if not self._store.numbers():
            self._store.publish(1, self._learner.first_weights())
        release = self._store.release()
        with located(f"{self._store.folder}: version {release.version.number}"):
            self._learner.check(release.weights)
        return release

    def is_due(self, batch: int, idle: bool) -> bool:
        """After a batch of new games. An idle service also takes up fewer, or refines its fit of the old ones."""
        progress, games = self._store.progress(), len(self._store.games())
        new = games - progress.games
        return new >= batch or (idle and games > 0 and (new != 0 or progress.refinements < MOST_REFINEMENTS))

    def retrain(self) -> Outcome:
        games, progress = self._store.games(), self._store.progress()
        if not games:
            raise BadInput(f"{self._store.folder} holds no uploaded game to learn from")
        current = self.current()
        refinements = min(progress.refinements + 1, MOST_REFINEMENTS) if len(games) == progress.games else 0
        candidate = self._learner.retrain(current.weights, games, refinements)
        number, trial = current.version.number, None
        if candidate != current.weights:
            # Deals that no uploader can know, and that no earlier candidate was chosen on.
            trial = self._learner.trial(candidate, current.weights, self._deals, secrets.randbits(32))
        published = bool(trial and trial.won and self._store.publish(number + 1, candidate, len(games), trial))
        self._store.save_progress(Progress(1, len(games), refinements))
        return Outcome(number + published, published, len(games), trial)
