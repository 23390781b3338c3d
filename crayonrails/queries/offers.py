"""What a person is offered to click on: a priced way, or a single action."""

from msgspec import Struct

from crayonrails.actions import Action
from crayonrails.hexgrid import Milepost
from crayonrails.log import Refused


class Offer(Struct, frozen=True):
    """`actions` go as far along `path` as is legal now, for `price`, of which `loan` is borrowed.

    `unbuilt` is the price of the track that `path` would still lack, and `stopped_by` why they go no farther.
    """

    path: tuple[Milepost, ...]
    actions: list[Action]
    price: int = 0
    loan: int = 0
    unbuilt: int = 0
    stopped_by: Refused | None = None


class Choice(Struct, frozen=True):
    """A legal action, and what it costs."""

    action: Action
    price: int
