"""Collects a bot's reasons for its decisions, for the log."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from crayonrails.bot import Bot
from crayonrails.log import MAX_REASONS_BYTES
from crayonrails.reasons import Reasons

_ELLIPSIS = "…"


class ReasonBuffer:
    def __init__(self) -> None:
        self._reasons: Reasons | None = None

    def attach(self, bot: Bot) -> Bot:
        """Collects what `bot` explains. Any callback that it already has is still called."""
        previous = bot.explain

        def explain(said: str | Reasons) -> None:
            self._add(_well_formed(said))
            if previous:
                previous(said)

        bot.explain = explain
        return bot

    def take(self) -> Reasons | None:
        """The reasons since the last call, cut to the size that a log allows."""
        reasons, self._reasons = self._reasons, None
        if reasons is None:
            return None
        return next(cut for cut in _truncations(reasons) if len(msgspec.json.encode(cut)) <= MAX_REASONS_BYTES)

    def _add(self, said: Reasons) -> None:
        if earlier := self._reasons:
            with_plan = said if said.weighed or said.route or said.track else earlier
            said = replace(with_plan, text=f"{earlier.text}\n{said.text}"[:MAX_REASONS_BYTES])
        self._reasons = said


def _well_formed(said: object) -> Reasons:
    """What JSON cannot carry becomes text, so that an infinite score or a numpy integer does not forfeit a game."""
    try:
        return msgspec.json.decode(msgspec.json.encode(said), type=Reasons)
    except (msgspec.MsgspecError, TypeError, ValueError):
        return Reasons(str(said).encode(errors="replace").decode())


def _truncations(reasons: Reasons) -> Iterator[Reasons]:
    yield reasons
    yield replace(reasons, weighed=reasons.weighed[:4])
    yield replace(reasons, weighed=reasons.weighed[:4], route=(), track=())
    text = reasons.text
    yield Reasons(text)
    while True:
        text = text[: min(len(text) * 3 // 4, MAX_REASONS_BYTES)]
        yield Reasons(text + _ELLIPSIS)
