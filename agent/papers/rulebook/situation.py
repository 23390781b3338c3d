"""What every level knows of the player and the clock."""

from crayonrails.view import View


def player_facts(view: View) -> dict[str, float]:
    to_earn = view.position.cash_to_win - view.me.cash + view.me.debt
    return {"cash": view.me.cash, "to_earn": to_earn, "speed": view.train.speed, "room": view.train.loads}


def turn_used(view: View) -> float:
    """The share of this turn's running that is over."""
    turn = view.position.turn
    return max(1 - turn.steps_left * (1 + turn.half_rate) / view.train.speed, 0) if turn.acted else 0


def game_time(view: View) -> float:
    """In the player's turns since the game began."""
    return view.position.round - 1 + turn_used(view)
