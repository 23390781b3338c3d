"""Translates actions that the referee has accepted into the server's `action` messages."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from crayonrails import actions
from crayonrails.eurorails.mapping import BoardMapping
from crayonrails.eurorails.messages import ActionMessage
from crayonrails.hexgrid import Milepost, edge_between
from crayonrails.rules import RENT
from crayonrails.view import View


class CheckedAction(NamedTuple):
    before: View
    action: actions.Action
    after: View


def encode_actions(
    mapping: BoardMapping, steps: Sequence[CheckedAction], operating: bool, ferry_to: Milepost | None
) -> list[ActionMessage]:
    """`operating` says that the server is in its operate phase. `ferry_to` is the far end of a ferry to board."""
    closing = [step for step in steps if isinstance(step.action, actions.Building | actions.EndTurn)]
    messages = [message for step in steps[: len(steps) - len(closing)] for message in _encode(mapping, step)]
    if ferry_to and (port := closing[0].before.me.at):
        # A train with no step left boards only as part of the move that brings it to the port.
        if not messages:
            messages.append({"type": "commitMove", "path": mapping.path(port)})
        messages[-1]["path"] += mapping.path(ferry_to)
    if closing and operating:
        messages.append({"type": "endOperatePhase"})
    return messages + [message for step in closing for message in _encode(mapping, step)]


def _encode(mapping: BoardMapping, step: CheckedAction) -> Iterator[ActionMessage]:
    price = step.before.me.cash - step.after.me.cash
    match step.action:
        case actions.Place(at):
            yield {"type": "deployTrain", "milepostId": mapping.ids[at]}
        case actions.Move(path):
            if loan := _missing_reserve(step.after, path):
                yield {"type": "borrow", "amount": loan}
            yield {"type": "commitMove", "path": mapping.path(*path)}
        case actions.PickUp(good):
            yield {"type": "pickupGood", "good": good}
        case actions.Drop(good):
            loads = step.before.me.loads
            yield {"type": "dropGood", "loadIndex": len(loads) - 1 - loads[::-1].index(good)}
        case actions.Deliver(card, demand):
            yield {"type": "deliverGood", "cardIndex": card, "demandIndex": demand}
        case actions.Build(path):
            yield {"type": "commitBuild", "buildPath": mapping.path(*path), "buildCost": price}
        case actions.BuildFerry(start, end):
            yield {"type": "commitBuild", "buildPath": mapping.path(start, end), "buildCost": price}
        case actions.Upgrade(train):
            yield {"type": "upgradeTo", "trainType": train}
        case actions.Discard():
            yield {"type": "discardHand"}
        case actions.EndTurn():
            yield {"type": "endTurn"}
        case other:
            raise AssertionError(f"the adapter's views never allow {other}")


def _missing_reserve(after: View, path: Sequence[Milepost]) -> int:
    """The loan needed to stop on a rival's track: the server wants one more rent in hand, or earned on the path."""
    track, me = after.track, after.me
    rents = any(track.owner[edge_between(*ends)] != after.seat for ends in pairwise(path))
    if not rents or path[-1] in track.sections_at[after.seat]:
        return 0
    passed = {after.board.city_at[at].name for at in path if at in after.board.city_at}
    due = sum(demand.payout for card in me.hand for demand in card if demand.city in passed and demand.good in me.loads)
    return max(RENT - me.cash - due, 0)
