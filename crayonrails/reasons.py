"""Why a bot decided as it did, in a form that a page can draw."""

from collections.abc import Callable

from msgspec import Struct

from crayonrails.hexgrid import Milepost


class Weighed(Struct, frozen=True, forbid_unknown_fields=True, array_like=True):
    """An option that the bot considered, and its score on the bot's own scale. Higher is better."""

    score: float
    text: str


class Reasons(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Why a bot took an action. The fields other than `text` are given only with a new plan."""

    text: str
    weighed: tuple[Weighed, ...] = ()
    """The options considered, with the chosen one first."""
    route: tuple[Milepost, ...] = ()
    """The train's planned route."""
    track: tuple[tuple[Milepost, ...], ...] = ()
    """The paths of track that the bot plans to build."""

    def __str__(self) -> str:
        options = (
            f"  {'over' if rank else 'chose'} {each.score:.1f}: {each.text}" for rank, each in enumerate(self.weighed)
        )
        return "\n".join((self.text, *options))


Explain = Callable[[str | Reasons], None]
