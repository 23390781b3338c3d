"""Whatever is done to a board or a deck, it loads or gives one line."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crayonrails import BadInput, load_board
from crayonrails.loader.load import load_deck
from maps.check import cautions
from maps.deck import generate_cards
from maps.draft import with_new_events
from maps.drawing.picture import draw_board
from maps.serialize import board_text
from maps.summary import describe, summarise
from tests.mangling import slots

WORDS = st.sampled_from(["", " ", "Fish", "capital", "MAJOR", "kind", "fog", "at", "cards", "\n", "\ud800", "-", "^ A"])
LEAVES = st.none() | st.booleans() | st.integers(-2, 12) | st.integers() | st.floats() | WORDS | st.text(max_size=90)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2))
FUZZING = settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


def mangled(data, document):
    root = [json.loads(json.dumps(document))]
    for _ in range(data.draw(st.integers(1, 2))):
        owner, key = data.draw(st.sampled_from(list(slots(root))))
        old, edit = owner[key], data.draw(st.sampled_from(["replace", "nudge", "delete", "rename"]))
        if edit == "delete" and owner is not root:
            del owner[key]
        elif edit == "rename" and isinstance(owner, dict):
            owner[data.draw(WORDS | st.just(key.upper()))] = owner.pop(key)
        elif edit == "nudge" and isinstance(old, int | str):
            owner[key] = data.draw(st.integers(-1, 12) if isinstance(old, int) else WORDS)
        else:
            owner[key] = data.draw(VALUES)
    return json.dumps(root[0])


def outcome(load, path):
    try:
        return load(path)
    except BadInput as error:
        message = str(error)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    assert "`$" not in message or "trains" in message
    assert len(message) < 1000
    return None


@pytest.fixture
def full_document(document):
    document["cards"] = [[{"good": "Fish", "city": "Capital", "payout": 7}] * 3] * 3
    document["rules"] = {"start_cash": 40}
    document["barriers"] = [[[7, 0], [8, 0]]]
    document["ferries"] = [{"name": "Punt", "ends": [[0, 0], [5, 0]], "cost": 4}]
    area = {"radius": 2, "cities": ["Capital"], "coast": [[0, 0]]}
    document["events"] += [{"kind": "snow", "name": "Drifts", "area": area, "closes": ["alpine"]}]
    return document


@settings(FUZZING, max_examples=300)
@given(st.data())
def test_a_mangled_board_is_refused_or_is_fit_for_every_use(full_document, tmp_path, data):
    (path := tmp_path / "board.json").write_text(mangled(data, full_document), encoding="utf-8")
    if board := outcome(load_board, path):
        describe(summarise(board)).encode()
        "".join([draw_board(board), *cautions(board)]).encode()
        with suppress(BadInput):
            generate_cards(board, 1, 3)
        path.write_text(board_text(with_new_events(board, 1).file), encoding="utf-8")
        assert load_board(path).file.cities == board.file.cities


@settings(FUZZING, max_examples=100)
@given(st.data())
def test_a_mangled_deck_is_refused_or_belongs_to_the_board(document, save, tmp_path, data):
    board = load_board(save(document))
    (path := tmp_path / "deck.json").write_text(mangled(data, [*document["cards"][:2], 0]), encoding="utf-8")
    for card in outcome(lambda path: load_deck(path, board), path) or ():
        assert card == 0 or all(demand.city in board.cities for demand in card)
