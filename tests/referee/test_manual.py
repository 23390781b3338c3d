import re
from pathlib import Path

import msgspec

from crayonrails.rules import Rules

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "rules.md"


def test_the_manual_gives_every_key_with_its_default():
    manual = MANUAL.read_text(encoding="utf-8")
    for key, default in msgspec.structs.asdict(Rules()).items():
        shown = "" if key in ("trains", "majors_to_win") else f" `{str(default).lower()}` |"
        assert f"| `{key}` |{shown}" in manual


def test_every_rule_of_the_manual_has_a_test_that_names_it():
    numbers = re.findall(r"^- \*\*R(\d+) ", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    assert numbers == [str(number) for number in range(1, 57)]
    tests = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert [number for number in numbers if not re.search(rf"def test_(r\d+_)*r{number}_", tests)] == []


def test_the_manual_lists_exactly_the_referees_refusal_codes():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "crayonrails" / "referee").rglob("*.py"))
    raised = set(re.findall(r'(?:"R\d+"|\(rule),\s+"(\w+)"', source))
    table = MANUAL.read_text(encoding="utf-8").partition("## Refusal codes")[2]
    assert raised == set(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE))
