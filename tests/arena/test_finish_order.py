from crayonrails.arena.finish_order import finishes
from crayonrails.hexgrid import edge_between, hex_distance, neighbours
from tests.arena.support import bot, report
from tests.staging import ALPHA, BETA, GAMMA, lay, staged


def ended(cash, ending="turn_limit", winner=None, **rules):
    game = staged(len(cash), rules=rules)
    for player, amount in zip(game.position.players, cash, strict=True):
        player.cash = amount
    game.position.ending, game.position.winner = ending, winner
    return game


def test_the_winner_is_first_and_debt_counts_against_cash():
    game = ended([100, 260, 120, 100, 300], "goal", 1, majors_to_win=0)
    game.position.players[2].debt = 40
    game.position.players[4].resigned = True
    assert finishes(game) == [(2, 150), (1, 0), (4, 170), (2, 150), (5, None)]


def test_the_track_to_missing_majors_counts():
    game = ended([100, 105], majors_to_win=3)
    lay(game, 0, (3, 2), (11, 2))
    # From Alpha's ring it is four sections to Gamma's and nine round Midway to Beta's, each for 1.
    joined, bare = finishes(game)
    assert joined == (1, 150 + 4)
    assert bare == (2, 145 + 4 + 9)


def test_spare_cash_pays_for_the_track():
    assert finishes(ended([400, 300])) == [(1, 0), (2, 0)]


def test_a_player_cut_off_from_a_major_is_behind_all_but_those_who_resigned():
    game = ended([240, 10, 245], majors_to_win=3)
    ring = list(neighbours(GAMMA))
    for at in ring:
        for outside in (near for near in neighbours(at) if hex_distance(near, GAMMA) == 2):
            game.track.owner[edge_between(at, outside)] = 1
    lay(game, 0, (ALPHA[0] + 1, 2), (BETA[0] - 1, 2))
    lay(game, 1, (3, 8), (4, 8))
    game.position.players[2].resigned = True
    assert [(each.place, each.cash_needed is None) for each in finishes(game)] == [(2, True), (1, False), (3, True)]


def test_sudden_death_ranks_by_cash_alone():
    game = ended([100, 101, 200], "sudden_death", 2)
    lay(game, 0, (3, 2), (11, 2))
    assert [each.place for each in finishes(game)] == [3, 2, 1]


def test_unfinished_games_tell_bots_apart_at_a_table_and_solo():
    for seats in (2, 1):
        run = ("--seats", seats, "--games", 24, "--rule", "turn_limit=15", "--workers", 0)
        found = report("--bots", f"{bot('Idle')},swift", *run)
        assert found["unfinished"] == 24
        assert found["bots"][0]["rating"] < -100 < 100 < found["bots"][1]["rating"]
        assert found["comparisons"][0]["better"] == "swift"
