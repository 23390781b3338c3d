"""A protocol adapter that plays any bot on a server of the JavaScript game brandonmsilverman-cyber/Eurorails."""

SCHEME = "eurorails"

BOARD_NAME = "eurorails"
"""The name that `map` gives to the board that it imports from a copy of that game."""

BOARD_RULES = {
    "major_city_radius": 0,
    "city_limits": False,
    "reverse_anywhere": True,
    "open_hands": False,
    "half_rate_rounding": "down",
    "snake_opening": False,
    "ferry_rental": False,
}
"""That game's departures from the printed rules, as far as rule keys can express them."""
