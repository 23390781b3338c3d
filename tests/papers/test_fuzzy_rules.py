import json
import random
import unicodedata

import numpy as np
import pytest

from agent.papers.fuzzy.mamdani import MamdaniSystem
from agent.papers.fuzzy.rules import INPUTS, SHIPPED, parse_rules, read_rules
from crayonrails import BadInput
from tests.staging import run_command

# Later releases must go on reading this.
SAMPLE = """\
cash is low = falls 10 30  # millions
cash is middling = holds 10 20 40 50
wait is long = rises 2 6
verdict is discard = peaks 0 20 40
verdict is keep = peaks 60 80 100

[keep]
if cash is low then discard
if cash is not low and wait is not long then verdict is keep
"""


def verdicts(cash, crisp=False, wait=0, text=SAMPLE):
    system = MamdaniSystem(parse_rules(text)["keep"], crisp)
    return system.infer([{"cash": each, "wait": wait} for each in cash]).verdicts.tolist()


def test_a_fuzzy_verdict_moves_by_degrees_and_a_crisp_one_jumps():
    cash = [5, 15, 20, 25, 35]
    fuzzy = verdicts(cash)
    assert fuzzy[::2] == [20, 50, 80]
    assert 20 < fuzzy[1] < 50 < fuzzy[3] < 80
    assert verdicts(cash, crisp=True) == [20, 20, 20, 80, 80]


def test_the_verdict_is_neutral_where_no_rule_fires():
    assert verdicts([40], wait=9) == [50]


def test_a_right_triangle_at_either_end_of_the_scale_has_its_centroid_a_third_of_the_way_in():
    text = SAMPLE.replace("peaks 0 20 40", "falls 0 30").replace("peaks 60 80 100", "rises 40 100")
    assert verdicts([5, 35], text=text) == [10, 80]


@pytest.mark.parametrize("question", INPUTS)
def test_the_shipped_rules_give_what_the_definition_of_mamdani_inference_gives(question):
    def degree(term, value, negated=False):
        return abs(negated - np.interp(value, term.corners, term.degrees))

    rules, rng, scale = read_rules(SHIPPED)[question], random.Random(0), np.arange(0.005, 100, 0.01)
    terms = [condition.term for rule in rules for condition in rule.conditions]
    cases = [{term.variable: rng.uniform(term.corners[0] - 1, term.corners[-1]) for term in terms} for _ in range(20)]
    for case, verdict in zip(cases, MamdaniSystem(rules).infer(cases).verdicts, strict=True):
        union = np.zeros_like(scale)
        for rule in rules:
            strength = min(degree(term, case[term.variable], negated) for term, negated in rule.conditions)
            union = np.maximum(union, np.minimum(strength, degree(rule.verdict, scale)))
        assert verdict == pytest.approx(np.average(scale, weights=union), abs=0.05)


def test_a_byte_order_mark_line_endings_spacing_and_case_change_nothing(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_bytes(SAMPLE.upper().replace(" IS ", "\t is  ").replace("\n", " \r\n").encode("utf-8-sig"))
    assert read_rules(path) == parse_rules(SAMPLE)


@pytest.mark.parametrize("word", ["nízký", "थोड़ा", "İyi"])
def test_a_term_is_a_word_of_any_language_however_its_accents_are_composed(word):
    text = SAMPLE.replace("low =", f"{unicodedata.normalize('NFD', word)} =").replace(" low ", f" {word} ")
    assert verdicts([5, 35], text=text) == [20, 80]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if csah is low then keep", "unknown input 'csah'; did you mean 'cash'"),
        ("if cash is lwo then keep", "did you mean 'low'"),
        ("if cash is low then stay", "choose from discard, keep"),
        ("if cash is low then keep.", "did you mean 'keep'"),
        (f"cash is {'x' * 81} = rises 1 2", "1 to 80 characters"),
        ("cash is high = rises 1 1000001", "not between -1,000,000 and 1,000,000"),
        ("if cash is low", "ends with 'then'"),
        ("if cash low then keep", "is not a condition"),
        ("if cash is low or wait is long then keep", "one rule for each case"),
        ("if premium is low then keep", "has no input 'premium'"),
        ("cash is low = falls 1 2", "defined twice"),
        ("cash is high = rises 3", "takes 2 numbers, not 1"),
        ("cash is high = rises 3 3", "greater than the one before"),
        ("cash is high = rises 1,5 3", "'1,5' is not a number"),
        ("cash is high = rises nan 3", "is not between"),
        ("cash is high = rizes 1 3", "did you mean 'rises'"),
        ("verdict is wild = rises 90 200", "between 0 and 100"),
        ("[kep]", "did you mean 'keep'"),
        ("__import__('os')", "expected a .heading."),
    ],
)
def test_a_mistake_names_its_line(tmp_path, line, message):
    path = tmp_path / "mine.rules"
    path.write_text(f"{SAMPLE}{line}\n", encoding="utf-8")
    with pytest.raises(BadInput, match=rf"mine\.rules: line 10: .*{message}"):
        read_rules(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no rule"),
        (b"if cash is low then keep", "line 1: a rule belongs under a heading"),
        (SAMPLE.encode("utf-16"), "not UTF-8"),
        (b"#" * 70_000, "limit of 64 KiB"),
    ],
    ids=["empty", "no heading", "utf-16", "large"],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, data, message):
    (tmp_path / "mine.rules").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        read_rules(tmp_path / "mine.rules")


def test_the_bare_command_prints_its_help(capsys):
    status, output, _ = run_command(capsys, "fuzzy")
    assert status == 0
    assert "\n  check " in output


def test_a_copy_passes_the_check_and_is_not_written_over(tmp_path, capsys):
    path = tmp_path / "my rules.txt"
    assert run_command(capsys, "fuzzy", "copy", path)[0] == 0
    assert read_rules(path) == read_rules(SHIPPED)
    path.write_text(SAMPLE, encoding="utf-8")
    status, _, error = run_command(capsys, "fuzzy", "copy", path)
    assert (status, error.count("\n"), path.read_text(encoding="utf-8")) == (1, 1, SAMPLE)
    _, output, _ = run_command(capsys, "fuzzy", "check", path, "--json")
    assert json.loads(output) == {"rules": {"demand": 0, "keep": 2, "build": 0}}
