import random
from math import log10

import pytest
from msgspec.structs import replace
from scipy import stats

from benchmarks.coverage import Field, Simulation, coverage, spread
from crayonrails import load_board
from crayonrails.arena import Arena, GameRecord, SeatRecord, comparisons, named_entrants, ratings, schedule, standings
from crayonrails.arena.report import Report
from tests.arena.support import SMALL


def game(seed, table, winner, turns=50, ending="goal"):
    players = tuple(SeatRecord(name, 0, 0, 0.5, None) for name in table)
    return GameRecord(0, seed, None, winner, turns, ending if winner else "turn_limit", players)


def duels(winners):
    """A deal for each string, which names the winners with the seats one way and then the other."""
    return [game(seed, *pair) for seed, two in enumerate(winners) for pair in zip(("ab", "ba"), two, strict=True)]


def ordered(seed, order):
    """A game that the bots finished in this order."""
    players = tuple(SeatRecord(name, 0, 0, 0.5, None, order.index(name) + 1) for name in sorted(order))
    return GameRecord(0, seed, None, order[0], 50, "goal", players)


def test_mean_turns_counts_only_wins_by_play():
    turns = list(range(50, 74, 2))
    records = [game(count, "ab", "a", count) for count in turns]
    a, b = standings("ab", [*records, game(1, "ab", "a", 3, "last_player"), game(2, "ab", None)])
    assert (a.games, a.wins, a.mean_turns, a.think_seconds_per_game) == (14, 13, 61, 0.5)
    assert a.mean_turns_interval == pytest.approx(stats.t.interval(0.95, 11, 61, stats.sem(turns)))
    assert (b.wins, b.mean_turns, b.mean_turns_interval) == (0, None, None)


def test_playing_the_same_games_again_narrows_no_interval_of_turns():
    records = [game(seed, "ab", "a", 40 + seed**2 % 17) for seed in range(20)]
    once, again = (standings("ab", games)[0].mean_turns_interval for games in (records, records * 20))
    assert again == pytest.approx(once)


def test_with_too_few_deals_there_is_no_interval():
    records = [ordered(seed % 9, "".join(random.Random(seed).sample("abc", 3))) for seed in range(200)]
    found = Report.of("abc", [replace(record, turns=40 + record.seed) for record in records], 300)
    assert {bot.mean_turns_interval or bot.rating_interval for bot in found.bots} == {None}
    assert [test.lead_interval for test in found.comparisons] == [None] * 3


def test_no_bound_is_impossible():
    records = [game(seed, "a", "a", 300 if seed == 0 else 5) for seed in range(10)]
    assert standings("a", records)[0].mean_turns_interval[0] == 5
    (test,) = comparisons("ab", duels(["aa"] * 10), 300)
    assert 0 < test.lead_interval[0] < test.lead_interval[1] == 2


@pytest.mark.parametrize(
    ("field", "runs"),
    [
        (Field("duel", spread(2), 2), 600),
        (Field("solo", spread(8), 1), 150),
        (Field("one table", spread(4), 4), 300),
        (Field("one is winless", (0, 1, 2, 3, 100), 2), 200),
        (Field("gauntlet", spread(8), 2, gauntlet=True), 150),
    ],
    ids=lambda value: getattr(value, "label", ""),
)
def test_intervals_cover_the_truth_95_times_in_100(field, runs):
    found = coverage(Simulation(field), runs)
    assert found.keys() >= {"turns", "rating", "lead"}
    assert all(0.93 <= share <= 0.98 for share in found.values()), found


@pytest.mark.parametrize("bots", [5, 8])
def test_a_default_round_robin_can_say_who_beats_whom(bots):
    run = Simulation(Field("", spread(bots, 5), 2))
    assert comparisons([run.names[0], run.names[-1]], run.records(run.deals), 300)[0].better == "0"


def test_the_same_seed_on_three_boards_is_three_deals_and_under_other_rules_is_one():
    def deals(*boards):
        fixtures = [each for board in boards for each in schedule(board, named_entrants(["greedy"] * 2), 4, seats=1)]
        records = Arena(0).play(fixtures)
        return comparisons(["greedy", "greedy-2"], records, 300)[0].deals

    assert deals(*(load_board(f"generated:{seed}:24x24") for seed in (1, 2, 3))) == 6
    assert deals(*(load_board(SMALL, {"cash_to_win": goal}) for goal in (60, 70))) == 2


def test_the_test_is_paired_by_deal():
    # The first seat wins 200 deals, which says nothing. Unpaired, 216 wins to 200 would not be significant.
    (test,) = comparisons("ab", duels(["ab"] * 200 + ["aa"] * 8), 300)
    assert (test.better, test.deals) == ("a", 208)
    assert test.p_value == pytest.approx(2 / 2**8)


@pytest.mark.parametrize(("winners", "better"), [(["bb"] * 6, "b"), (["bb"] * 5, None), (["aa", "bb"] * 9, None)])
def test_a_verdict_needs_evidence(winners, better):
    assert comparisons("ab", duels(winners), 300)[0].better == better


def test_solo_bots_are_compared_on_turns_of_the_same_deal():
    records = [game(seed, name, name, 40 + 9 * seed + (name == "a")) for seed in range(10) for name in "ab"]
    (test,) = comparisons("ab", [*records, game(99, "a", "a")], 300)
    assert (test.measure, test.lead, test.deals, test.better) == ("turns", -1, 10, "b")


def test_a_quick_forfeit_is_no_quick_win():
    (test,) = comparisons("ab", [game(0, "a", None, turns=2), game(0, "b", "b", 60)], 300)
    assert test.lead == 60 - 301


def test_ratings_recover_known_strengths_at_tables_of_three():
    rng, truth = random.Random(1), {"a": 150, "b": 0, "c": -150}
    odds = [10 ** (rating / 400) for rating in truth.values()]
    rated = ratings("abc", [game(seed, "abc", rng.choices("abc", odds)[0]) for seed in range(1000)], 300)
    for name, rating in truth.items():
        low, high = rated[name].rating_interval
        assert low < rating < high < low + 80


def test_an_unbeaten_bot_has_a_finite_rating_and_no_interval():
    rated = ratings("ab", duels(["aa"] * 20), 300)["a"]
    assert (round(rated.rating), rated.rating_interval) == (round(200 * log10(40.5 / 0.5)), None)


def test_a_winless_bot_does_not_widen_the_others_intervals():
    orders = ["".join(random.Random(seed).sample("abc", 3)) for seed in range(30)]
    widths = []
    for last in ("", "z"):
        rated = ratings("abc" + last, [ordered(seed, order + last) for seed, order in enumerate(orders)], 300)
        widths.append([rated[name].rating_interval[1] - rated[name].rating for name in "abc"])
    assert widths[1] == pytest.approx(widths[0], rel=0.1)
    assert rated["z"].rating_interval is None


def test_bots_that_never_win_are_told_apart_by_their_places():
    records = [ordered(seed, "abcd" if seed % 10 else "adcb") for seed in range(40)]
    rated = ratings("abcd", records, 300)
    assert rated["b"].rating_interval[0] > rated["d"].rating_interval[1]
    assert [test.better for test in comparisons("bcd", records, 300)] == ["b", "b", "c"]
