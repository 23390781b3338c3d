"""The HTN's domain. Each task lists its methods in the order in which they are tried."""

from agent.htn import build, move, replan
from agent.htn.engine import PlanningState, Step, Subtasks, TaskPath, declare_task, find_steps
from crayonrails.actions import EndTurn, LoseLoad


def sit_out_derailment(state: PlanningState) -> Subtasks | None:
    if not state.view.position.turn.lost:
        return None
    loads = move.loads_by_worth(state)
    action = LoseLoad(loads[0]) if loads else EndTurn()
    return [Step(action, state.plan, "the turn is lost to a derailment", waits=True)]


def operate_then_build(state: PlanningState) -> Subtasks:
    return ["process_result", "choose_start", "choose_move", "choose_build"]


def do_nothing(state: PlanningState) -> Subtasks:
    return []


declare_task("play_turn", [sit_out_derailment, operate_then_build])
declare_task("process_result", [replan.replan, do_nothing])
declare_task("choose_start", [move.place_train, do_nothing])
declare_task(
    "choose_move",
    [move.discard_hand, move.deliver, move.pick_up, move.fill_spare_room, move.cross_ferry, move.run, do_nothing],
)
declare_task("choose_build", [build.upgrade_train, build.lay_side_track, build.lay_track, build.end_turn])


def plan_turn(state: PlanningState) -> list[tuple[Step, TaskPath]]:
    """Returns the steps from now to the next card or the end of the turn."""
    return find_steps(state, "play_turn")
