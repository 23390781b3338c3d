import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.bots.stock import Swift
from agent.parts.part import PARTS
from agent.parts.profiles import _bot_class, load_profile
from crayonrails import BadInput, load_board
from crayonrails.bot import installed_bot
from crayonrails.local import play_game
from tests.staging import run_command

EXAMPLE = Path(__file__).parents[2] / "examples" / "thrifty.toml"
BOARD = load_board("generated:3:36x36")


def profile(folder, text):
    path = folder / "my bot.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    _bot_class.cache_clear()
    return load_profile(path.name, folder).cls


def test_an_empty_profile_is_swift(tmp_path):
    assert play_game(BOARD, [profile(tmp_path, "")()], 1) == play_game(BOARD, [Swift()], 1)


@pytest.mark.parametrize(
    "text",
    [
        "knowledge = 'value'",
        "knowledge = 'spares-by-place'",
        "chooser = 'one-card'",
        "[wary-a-star]\nweights = {step = 20}",
        "[tours.constants]\nupgrade_cash = 200",
    ],
)
def test_each_change_changes_the_game(tmp_path, text):
    changed = play_game(BOARD, [profile(tmp_path, text)()], 1)
    assert changed.ending == "goal"
    assert changed != play_game(BOARD, [Swift()], 1)


def test_the_keys_of_a_style_may_be_in_any_letter_case(tmp_path):
    written = "[tours.constants]\nfinishing_styles = [{haste = 9, city_bonus = false}]\nstyles = [{steer = true}]"
    untidy = written.replace("haste", "HASTE").replace("city_bonus", "City-Bonus").replace("steer", "Steer")
    assert profile(tmp_path, untidy).parts == profile(tmp_path, written).parts
    with pytest.raises(BadInput, match="did you mean 'haste'"):
        profile(tmp_path, written.replace("haste", "hast"))


def test_a_profile_reads_the_same_however_it_was_saved(tmp_path):
    text = EXAMPLE.read_text(encoding="utf-8")
    untidy = text.replace("router =", "Router =").replace('"a-star"', '" A Star "').replace("[tours.con", "[Tours.Con")
    untidy = untidy.replace("kept_tours", "Kept-Tours").replace("rent =", "RENT =")
    saved = b"\xef\xbb\xbf\r\n" + untidy.replace("\n", "  \r\n\r\n").encode()
    assert profile(tmp_path, saved).parts == load_profile(str(EXAMPLE), Path()).cls.parts


def test_the_words_of_a_choice_may_be_in_any_letter_case(tmp_path):
    text = "chooser = ['fuzzy', 'chaser']\nfuzzy.decides = ['Keep', ' BUILD']\nchaser.algorithm = 'BMTS'"
    *_, fuzzy, chaser = profile(tmp_path, text).parts
    assert (fuzzy.decides, chaser.algorithm) == (("keep", "build"), "bmts")


def test_a_path_may_begin_with_a_tilde_that_is_no_home(tmp_path):
    (tmp_path / "~my old.rules").write_bytes(b"route direct 1")
    chooser = profile(tmp_path, "chooser = 'rulebook'\nrulebook.rules = '~my old.rules'").parts[-1]
    assert chooser.rules == tmp_path / "~my old.rules"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("knowledge", ["[]", "['value', 'biomes']"])
def test_a_turn_may_be_worth_nothing(tmp_path, knowledge):
    worths = "first_turn_worth = 0\nsettled_turn_worth = 0\nlate_turn_worth = 0"
    bot = profile(tmp_path, f"knowledge = {knowledge}\nchooser = 'fuzzy'\n[fuzzy.constants]\n{worths}")
    assert play_game(BOARD, [bot()], 1).ending == "goal"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("choser = 'tours'", "unknown key 'choser'; did you mean 'chooser'?"),
        ("chooser = 'tuors'", "chooser: unknown part 'tuors'; did you mean 'tours'?"),
        ("chooser = 'value'", "chooser: value belongs under knowledge"),
        ("chooser = []", "chooser lists no part"),
        ("chooser = 3", "chooser is a part's name or a list of names"),
        ("chooser = ['tours', 'one-card']", "tours and one-card do the same job"),
        ("knowledge = ['value', 'Value']", "'value' is listed twice"),
        ("chooser = 'tours'\nChooser = 'tours'", "'Chooser' is listed twice"),
        ("chooser = 'look-ahead'\nknowledge = []", "look-ahead needs value under knowledge"),
        ("[one-card]", "[one-card] sets a part that no seam lists"),
        ("tours = 1", "[tours]: a part's settings are a table"),
        ("[value]\nsize = 1", "[value]: this part has no settings"),
        ("[wary-a-star]\nweigths = {}", "[wary-a-star]: unknown setting 'weigths'; did you mean 'weights'?"),
        ("[wary-a-star.weights]\nstep = 0", "[wary-a-star]: Expected `int` >= 1 - at `$.weights.step`"),
        ("[tours.constants]\nkept_tour = 1", "did you mean 'kept_tours'?"),
        ("[tours.constants]\ndiscount = nan", "discount"),
        ("\n\nchooser = tours", "not TOML: Invalid value (at line 3"),
        ("a = " + "[" * 30_000, "nested too deeply"),
        ("\n" + "a." * 501 + "a = 1", "line 2 has more dots than the limit of 500"),
        ("a." * 500 + "a = 1", "unknown key 'a'"),
        ("chooser = 'fuzzy'\nfuzzy.decides = ['kep']", "[fuzzy]: decides: unknown choice 'kep'; did you mean 'keep'?"),
        ('chooser = "fuzzy"\nfuzzy.rules = "my\\new.rules"', "write / between folders - at `$.rules`"),
        ('chooser = "fuzzy"\nfuzzy.rules = "\\u0000"', "holds a control character"),
        ("#" * (2**16 + 1), "larger than the limit of 64 KiB"),
        ("chooser = 'tours'".encode("utf-16"), "line 1 is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, words):
    with pytest.raises(BadInput) as raised:
        profile(tmp_path, text)
    assert str(raised.value).startswith(f"{tmp_path / 'my bot.toml'}: ")
    assert words in str(raised.value)


WORDS = st.sampled_from(["router", "chooser", "knowledge", "tours", "wary-a-star", "value", "constants", "weights"])
VALUES = st.recursive(
    WORDS.map(json.dumps) | st.sampled_from(["0", "-1", "1e99", "inf", "true", "1979-05-27", "9" * 30]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(WORDS, inner, max_size=3).map(lambda d: "{" + ", ".join(map(" = ".join, d.items())) + "}")
    ),
    max_leaves=6,
)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(WORDS, VALUES, max_size=3))
def test_any_profile_is_a_bot_or_bad_input(tmp_path, document):
    with suppress(BadInput):
        parts = profile(tmp_path, "\n".join(map(" = ".join, document.items()))).parts
        assert {"router", "chooser"} <= {part.seam for part in parts}


def test_a_profile_plays_in_the_arenas_workers(capsys):
    arguments = ("--bots", f"{EXAMPLE},greedy", "--games", 2, "--workers", 1, "--map", "generated:3:36x36", "--json")
    report = json.loads(run_command(capsys, "arena", *arguments)[1])
    assert report["unfinished"] == 0
    assert {bot["name"]: bot["refused_actions"] for bot in report["bots"]} == {"thrifty": 0, "greedy": 0}


def test_a_name_from_the_network_is_never_a_profile():
    with pytest.raises(BadInput, match="unknown bot"):
        installed_bot(str(EXAMPLE))


def test_the_manual_lists_every_part():
    manual = (EXAMPLE.parents[1] / "docs" / "profiles.md").read_text(encoding="utf-8")
    assert [name for name in PARTS.installed if f"| `{name}` |" not in manual] == []
    assert EXAMPLE.read_text(encoding="utf-8") in manual
