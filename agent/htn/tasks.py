"""The task network. Each task lists its methods in the order in which they are tried."""

from agent.htn import building, operating, replanning
from agent.htn.engine import Moment, Step, Subtasks, Trail, declare_task, find_steps
from crayonrails.actions import EndTurn, LoseLoad


def sit_out_derailment(now: Moment) -> Subtasks | None:
    if not now.view.position.turn.lost:
        return None
    loads = operating.loads_by_worth(now)
    return [Step(LoseLoad(loads[0]) if loads else EndTurn(), now.plan, "the turn is lost to a derailment", waits=True)]


def operate_then_build(now: Moment) -> Subtasks:
    return ["process_result", "choose_start", "choose_move", "choose_build"]


def carry_on(now: Moment) -> Subtasks:
    return []


declare_task("play_turn", [sit_out_derailment, operate_then_build])
declare_task("process_result", [replanning.replan, carry_on])
declare_task("choose_start", [operating.place_train, carry_on])
declare_task(
    "choose_move",
    [
        operating.discard_hand,
        operating.deliver,
        operating.pick_up,
        operating.fill_spare_room,
        operating.cross_ferry,
        operating.run,
        carry_on,
    ],
)
declare_task("choose_build", [building.upgrade_train, building.lay_side_track, building.lay_track, building.end_turn])


def plan_turn(now: Moment) -> list[tuple[Step, Trail]]:
    """The steps from here to the next card or to the end of the turn."""
    return find_steps(now, "play_turn")
