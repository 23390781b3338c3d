"""Collects what a bot says of its decisions, for the log."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from crayonrails.bot import Bot
from crayonrails.display.reasons import Reasons
from crayonrails.log import MAX_REASONS_BYTES

_CUT = "…"


class ReasonBuffer:
    def __init__(self) -> None:
        self._reasons: Reasons | None = None

    def listen_to(self, bot: Bot) -> Bot:
        """Whoever listened to `bot` before goes on hearing it."""
        other_listener = bot.explain

        def explain(said: str | Reasons) -> None:
            self._add(_well_formed(said))
            if other_listener:
                other_listener(said)

        bot.explain = explain
        return bot

    def take(self) -> Reasons | None:
        """What was said since the last call, cut to the size that a log admits."""
        reasons, self._reasons = self._reasons, None
        if reasons is None:
            return None
        return next(cut for cut in _ever_shorter(reasons) if len(msgspec.json.encode(cut)) <= MAX_REASONS_BYTES)

    def _add(self, said: Reasons) -> None:
        if earlier := self._reasons:
            with_plan = said if said.weighed or said.route or said.track else earlier
            said = replace(with_plan, text=f"{earlier.text}\n{said.text}"[:MAX_REASONS_BYTES])
        self._reasons = said


def _well_formed(said: object) -> Reasons:
    """A score of infinity or a numpy integer must not cost a bot its game, so what JSON cannot carry becomes text."""
    try:
        return msgspec.json.decode(msgspec.json.encode(said), type=Reasons)
    except (msgspec.MsgspecError, TypeError, ValueError):
        return Reasons(str(said).encode(errors="replace").decode())


def _ever_shorter(reasons: Reasons) -> Iterator[Reasons]:
    yield reasons
    yield replace(reasons, weighed=reasons.weighed[:4])
    yield replace(reasons, weighed=reasons.weighed[:4], route=(), track=())
    text = reasons.text
    yield Reasons(text)
    while True:
        text = text[: min(len(text) * 3 // 4, MAX_REASONS_BYTES)]
        yield Reasons(text + _CUT)
