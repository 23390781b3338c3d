import subprocess
import sys
from random import Random
from typing import get_args

import networkx as nx
import pytest

from agent.bots.stock import Swift
from agent.papers.chaser.bot import Chaser, MovingTargetSearch
from agent.papers.chaser.search import AbstractionMTS, Algorithm, MTSSettings
from agent.parts.planning_bot import PlanningBot
from benchmarks.chaser import run
from benchmarks.maze import Maze
from crayonrails import BadInput, load_board
from crayonrails.actions import Build, EndTurn
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.bot import find_bot, seat_bot
from crayonrails.hexgrid import edge_between
from crayonrails.local import play_game
from tests.agent.seats import Seated, only
from tests.staging import ALPHA, lay, line, play, put_train, refused, staged

each_algorithm = pytest.mark.parametrize("algorithm", get_args(Algorithm))
MAZE = Maze(21, Random(1))
PATHS = nx.Graph((state, near) for state in MAZE.states for near in MAZE.neighbours(state))
STARTS = MAZE.far_apart(Random(1))
EVERYWHERE = MAZE.side


def walk(hunter, here, target):
    """Returns the path to a target that stands still within range."""
    path = [here]
    while path[-1] != target:
        path.append(hunter.move(path[-1], target))
        assert path[-1] in MAZE.neighbours(path[-2])
        assert len(path) < 100_000
    return path


def hunter_for(algorithm, **settings):
    return MTSSettings(algorithm, **settings).new_search(MAZE, Random(0))


def test_the_maze_is_perfect():
    assert nx.is_tree(PATHS)
    assert len(MAZE.states) == 2 * 11**2 - 1
    assert {MAZE.distance(*edge) for edge in PATHS.edges} == {1}


@each_algorithm
@pytest.mark.parametrize("detection_range", [2, EVERYWHERE])
def test_a_wandering_target_is_caught(algorithm, detection_range):
    runs = [run(MAZE, MTSSettings(algorithm), STARTS, detection_range, 2, seed) for seed in range(5)]
    assert all(each.captured for each in runs)
    assert all((each.exploring_moves > 0) == (detection_range == 2) for each in runs)


@each_algorithm
def test_exploring_covers_the_maze_in_one_round(algorithm):
    hunter, visited = hunter_for(algorithm), [0]
    for _ in range(2 * len(MAZE.states)):
        visited.append(hunter.move(visited[-1], None))
    assert set(visited) == set(MAZE.states)


@pytest.mark.parametrize("algorithm", ["bmts", "cdmts"])
def test_learned_heuristics_never_overestimate(algorithm):
    hunter, here = hunter_for(algorithm), STARTS[0]
    for target in MAZE.wander(STARTS[1], 2, Random(0)):
        if here == target or (here := hunter.move(here, target)) == target:
            break
    assert sum(map(len, hunter.learned.values())) > 20
    for goal, estimates in hunter.learned.items():
        true = nx.single_source_shortest_path_length(PATHS, goal)
        assert all(MAZE.distance(state, goal) < estimate <= true[state] for state, estimate in estimates.items())


def test_bmts_converges_on_the_shortest_path():
    hunter = hunter_for("bmts")
    lengths = [len(walk(hunter, *STARTS)) - 1 for _ in range(60)]
    assert lengths[0] > lengths[-1] == nx.shortest_path_length(PATHS, *STARTS)


@pytest.mark.parametrize("delta", [0, 1])
def test_wmts_keeps_within_delta_of_a_known_path(delta):
    known = nx.shortest_path(PATHS, *STARTS)
    lengths = []
    for bound in (delta, 100):
        hunter = hunter_for("wmts", delta=bound)
        for state in known[:-1]:
            hunter.move(state, None)
        lengths.append(len(walk(hunter, known[-1], known[0])) - 1)
    assert lengths[0] <= (1 + delta) * (len(known) - 1) < lengths[1]


def test_wmts_weights_its_initial_heuristic():
    assert hunter_for("wmts", epsilon=0.5).heuristic(*STARTS) == 1.5 * MAZE.distance(*STARTS)


def test_cdmts_ignores_the_target_while_committed_and_deliberation_saves_moves():
    hunter = hunter_for("cdmts")
    hunter.move(hunter.move(*STARTS), MAZE.neighbours(STARTS[1])[0])
    assert hunter.goal == STARTS[1]
    shallow, deep = (len(walk(hunter_for("cdmts", deliberation=depth), *STARTS)) for depth in (1, 100))
    assert deep < shallow


def test_amts_groups_what_it_visits_and_then_crosses_it_almost_directly():
    hunter, here = hunter_for("amts"), 0
    for _ in range(2 * len(MAZE.states)):
        here = hunter.move(here, None)
    assert hunter.group.keys() == set(MAZE.states)
    assert max(nx.shortest_path_length(PATHS, *pair) for pair in hunter.group.items()) == 2
    target, shortest = max(nx.single_source_shortest_path_length(PATHS, here).items(), key=lambda found: found[1])
    assert len(walk(hunter, here, target)) < 1.3 * shortest


def test_amts_plans_over_groups_only_on_states_that_it_has_visited_or_been_shown():
    explored = []
    for radius in (0, len(MAZE.states)):
        hunter, here = hunter_for("amts"), STARTS[0]
        hunter.reveal(here, radius)
        kinds = set()
        while here != STARTS[1]:
            here = hunter.move(here, STARTS[1])
            kinds.add(hunter.explored)
        explored.append(kinds)
    assert explored == [{True}, {False}]


def ambush(*parts, cash=80, rival_path=((3, 8), (4, 8), (5, 8), (6, 8)), explain=None):
    """Seat 0 has all the track that its tour needs, and a spur that ends two steps from (6, 8). It plays a turn."""
    game = staged(2, [only("Coal", "Beta", 40 + more) for more in range(20)])
    lay(game, 0, (3, 2), (11, 2))
    lay(game, 0, (5, 2), (5, 6))
    put_train(game, 0, ALPHA)
    game.position.players[0].train, game.position.players[0].cash = "Fast Freight", cash
    play(game, EndTurn())
    player = Seated(game)
    player.bot = seat_bot(PlanningBot(*Swift.parts, *parts), 0, 0)
    player.bot.explain = explain
    player.bot.prepare(game.board)
    player._news = play(game, Build(rival_path), EndTurn())
    player.play_turn()
    return game, [action.path for action in player.actions if isinstance(action, Build)]


@each_algorithm
def test_a_railhead_in_range_is_reached_and_cut_off(algorithm):
    game, built = ambush(MovingTargetSearch(algorithm=algorithm))
    assert len(built) == 5
    assert game.track.owner[edge_between((6, 8), (7, 8))] == 0
    assert refused(game, Build(((6, 8), (7, 8)))) == "R28 edge_taken"


@pytest.mark.parametrize(
    "parts",
    [
        (),
        (MovingTargetSearch(detection_range=1),),
        (MovingTargetSearch(reserve=500),),
        (MovingTargetSearch(spend=4, sure_captures=True),),
    ],
)
def test_nothing_is_built_without_the_part_or_beyond_its_limits(parts):
    assert ambush(*parts)[1] == []


@pytest.mark.parametrize("limit", ["spend", "allowance"])
def test_a_small_budget_goes_part_of_the_way(limit):
    assert len(ambush(MovingTargetSearch(**{limit: 1}))[1]) == 1


def test_a_line_that_has_reached_its_city_is_no_target():
    assert ambush(MovingTargetSearch(), rival_path=line((3, 8), (6, 8), (7, 6)))[1] == []


def test_each_section_is_credited_to_the_method_that_chose_it(monkeypatch):
    def explanation():
        shown = []
        ambush(MovingTargetSearch(), explain=shown.append)
        return "\n".join(reasons.text for reasons in shown)

    assert (explanation().count("AMTS chases"), explanation().count("exploring")) == (2, 0)
    monkeypatch.setattr(AbstractionMTS, "reveal", lambda *_: None)
    assert (explanation().count("AMTS chases"), explanation().count("exploring")) == (0, 2)


def test_in_real_games_amts_plans_its_moves_over_groups(monkeypatch):
    abstract_plans, plan = [], AbstractionMTS._plan_abstract_moves
    monkeypatch.setattr(
        AbstractionMTS, "_plan_abstract_moves", lambda *given: (abstract_plans.append(given), plan(*given))
    )
    bots = [Chaser() for _ in range(6)]
    for seed in range(2):
        play_game(load_board("north-america"), bots[seed::2], seed)
    totals = [bot.chooser.stats for bot in bots]
    assert len(abstract_plans) >= 0.8 * sum(each.chases for each in totals) >= 4
    assert sum(each.exploring_moves for each in totals) <= 0.1 * sum(each.moves for each in totals)


def test_a_table_of_chasers_finishes_with_no_refusal(tmp_path):
    for algorithm in get_args(Algorithm):
        settings = f'chooser = ["tours", "chaser"]\n[chaser]\nalgorithm = "{algorithm}"\nreserve = 10\n'
        (tmp_path / f"{algorithm}.toml").write_text(settings)
    with Arena(0) as arena:
        table = named_entrants(sorted(map(str, tmp_path.iterdir())))
        records = arena.play(schedule(load_board("generated:2"), table, 4))
    assert all(record.won_by_play for record in records)
    assert {(player.refused_actions, player.failure) for record in records for player in record.players} == {(0, None)}


def test_an_unknown_algorithm_is_named(tmp_path):
    profile = tmp_path / "bad.toml"
    profile.write_text('chooser = ["tours", "chaser"]\n[chaser]\nalgorithm = "lrta"\n')
    with pytest.raises(BadInput, match=r"bad.toml.*\[chaser\].*lrta"):
        find_bot(str(profile))


def test_swift_loads_none_of_the_three_methods():
    script = "import sys; from crayonrails.bot import find_bot; find_bot('swift'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "agent.bots.stock" in loaded
    assert not {"agent.papers.chaser", "agent.papers.hpa", "agent.papers.waypoints", "agent.routing.leg_router"} & set(
        loaded
    )
