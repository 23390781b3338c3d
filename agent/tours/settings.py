"""The settings of the tour planner. Money is in millions."""

from typing import Annotated

from msgspec import Meta, Struct

from agent.routing.network import RentWeight

_Count = Annotated[int, Meta(ge=1, le=1000)]
_Share = Annotated[float, Meta(gt=0, le=1)]
_Amount = Annotated[float, Meta(ge=-1000, le=1000)]


class RouteStyle(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to route a tour. The scorer decides which result is best."""

    steer: bool = False
    """Whether each leg bends towards the stop after it."""
    thrift: Annotated[float, Meta(ge=1, le=20)] = 1.0
    """A factor on the weight of money against steps."""
    rent: RentWeight | None = None
    """If set, this replaces the router's `EdgeWeights.rent`."""
    haste: Annotated[int, Meta(ge=0, le=200)] = 0
    """Extra weight for each step, in tenths of a million."""
    city_bonus: bool = True
    """Whether entering a city counts for the trade that it may bring later."""


DIRECT = RouteStyle()
STEERED = RouteStyle(steer=True)
THRIFTY = RouteStyle(thrift=10)
"""This style goes a long way round to save a little money."""


def finishing_style(haste: int, thrift: float = 1.0) -> RouteStyle:
    """A style for the winning tour, after which neither track nor spare cash is worth anything."""
    return RouteStyle(steer=True, thrift=thrift, haste=haste, city_bonus=False)


class TourSettings(Struct, frozen=True, forbid_unknown_fields=True):
    kept_tours: _Count = 32
    kept_winners: _Count = 12
    relaid_tours: _Count = 6
    styles: Annotated[tuple[RouteStyle, ...], Meta(max_length=8)] = (STEERED,)
    """The best `relaid_tours` tours are routed again in each of these styles."""
    finishing_tours: _Count = 4
    finishing_styles: Annotated[tuple[RouteStyle, ...], Meta(max_length=8)] = (finishing_style(7), finishing_style(30))
    """The quickest `finishing_tours` likely wins are routed again in each of these, in case that saves a turn."""

    discount: _Share = 0.92
    """The factor for each delivery after the first, since a new card may change the rest of the tour."""
    delivery_bonus: _Amount = 5.0
    first_turn_worth: _Amount = 3.1
    settled_turn_worth: _Amount = 5.3
    deliveries_to_settle: _Count = 6
    late_turn_worth: _Amount = 2.2
    """This is added to a turn's worth in proportion to the share of the goal that has been earned."""
    late_joining_credit: _Amount = 1.5
    early_joining_credit: _Amount = 0.25
    coverage_credit: _Amount = 3.2
    win_bonus: _Amount = 25.0
    lean_cash: _Amount = 12.0
    lean_penalty: _Amount = 0.5
    """The penalty for each million by which a tour leaves the cash under `lean_cash`."""

    early_price_share: _Amount = 0.7
    late_price_share: _Amount = 0.9
    """The share of the price of track that the quick score counts. It stands in for the credits above."""
    price_certainty: _Share = 0.85
    build_turns: _Amount = 0.05

    discard_bar: _Amount = -1.0
    bar_drop: _Amount = 3.0
    first_turn_bar: _Amount = 20.0
    second_turn_bar: _Amount = 4.0

    upgrade_cash: _Amount = 25.0


VALUE_SETTINGS = TourSettings(
    discount=0.75,
    first_turn_worth=4.3,
    price_certainty=0.95,
    styles=(RouteStyle(steer=True, thrift=2.0),),
)
"""With the learned value, the formula only makes the shortlist. These settings suit that best."""
