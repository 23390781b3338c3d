"""Why a bot decided as it did, in a form that a page can draw."""

from collections.abc import Callable

from msgspec import Struct

from crayonrails.hexgrid import Milepost


class Weighed(Struct, frozen=True, forbid_unknown_fields=True, array_like=True):
    """An option and its score, on the bot's own scale. Higher is better."""

    score: float
    text: str


class Reasons(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """All but `text` are given only when the plan is new."""

    text: str
    weighed: tuple[Weighed, ...] = ()
    """The one that was chosen comes first."""
    route: tuple[Milepost, ...] = ()
    """The way that the train is to go."""
    track: tuple[tuple[Milepost, ...], ...] = ()
    """The runs of track that are to be built."""

    def __str__(self) -> str:
        options = (
            f"  {'over' if rank else 'chose'} {each.score:.1f}: {each.text}" for rank, each in enumerate(self.weighed)
        )
        return "\n".join((self.text, *options))


Explain = Callable[[str | Reasons], None]
