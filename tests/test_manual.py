"""The commands, profiles, listings and links that the README and the manual show."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from agent.core.features import FEATURES
from agent.parts.profiles import load_profile
from benchmarks import decision
from run_agent import root

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(PROJECT).as_posix())

# These run until stopped, or need a server, a browser or the reader's own files. Other tests cover what they do.
ONLY_PARSED = re.compile(
    r"\b(serve|play|connect|lobby|fetch|upload)\b|--(watch|open|scheduler|import-eurorails)|mine\.json|Ann|WEIGHTS=w.*neural"
)
FEW_GAMES = "8"


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [text for kind, text in found if re.fullmatch(language, kind)]


def commands(page):
    """Each command's text, the environment that it sets, and its arguments."""
    lines = (line.removeprefix("$ ") for block in blocks(page) for line in block.splitlines())
    for text in (part for line in lines for part in line.split(" && ")):
        if found := re.match(r"(?:(\w+)=(\S+) )?crayonrails (.*)", text):
            yield found[0], {found[1]: found[2]} if found[1] else {}, shlex.split(found[3], comments=True)


def parse(arguments):
    command = root
    while isinstance(command, click.Group):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context(command.name, arguments)


@each_page
def test_its_commands_run_and_its_profiles_load(page, tmp_path, monkeypatch):
    for name, value in re.findall(r"export (\w+)=(\S+)", "".join(blocks(page))):
        monkeypatch.setenv(name, value)
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    (tmp_path / "agent" / "papers" / "rulebook").mkdir(parents=True)
    shutil.copytree(PROJECT / "agent" / "models", tmp_path / "shipped")
    profiles = []
    for text in blocks(page, "toml"):
        if "[project." not in text and "service =" not in text:
            named = re.match(r"# (\w+\.toml)", text)
            profiles.append(tmp_path / (named[1] if named else f"{len(profiles)}.toml"))
            profiles[-1].write_text(text.replace("weights/neural", "shipped/neural"), encoding="utf-8")
    if page.name == "logs.md":
        shutil.copy(PROJECT / "tests" / "logs" / "format-1.jsonl", tmp_path / "game.jsonl")

    for text, environment, arguments in commands(page):
        parse(list(arguments))
        if not ONLY_PARSED.search(text.partition("#")[0]):
            if "--games" in arguments:
                arguments[arguments.index("--games") + 1] = FEW_GAMES
            elif arguments[0] in ("train", "arena"):
                arguments += ["--games", FEW_GAMES]
            command = [sys.executable, PROJECT / "run_agent.py", *arguments]
            done = subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{text}\n{done.stderr}"
    for profile in profiles:
        assert load_profile(str(profile), Path()).cls.parts


@each_page
def test_its_listings_are_the_examples(page):
    text = page.read_text(encoding="utf-8")
    for name, listing in re.findall(r"is\s`(examples/[\w.]+)`:\n\n```\w+\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        assert listing == (PROJECT / name).read_text(encoding="utf-8")


@each_page
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_plays_a_match_and_ci_calls_its_test_command():
    assert [arguments[0] for _, _, arguments in commands(PAGES[0])][:2] == ["match", "replay"]
    (tests,) = re.findall(r"python -m pytest[^\n#]*", "".join(blocks(PAGES[0])))
    assert f"\n{tests.strip()}\n" in (PROJECT / ".ci" / "run").read_text(encoding="utf-8")


def test_the_worked_decision_is_what_swift_decides():
    manual = (PROJECT / "docs" / "agent.md").read_text(encoding="utf-8")
    assert "\n".join(decision.tables(*decision.first_choice_of_the_turn())) in manual


def test_every_feature_of_the_value_is_explained():
    manual = (PROJECT / "docs" / "agent.md").read_text(encoding="utf-8")
    assert [name for name in FEATURES if f"`{name.replace('_3', '_2')}`" not in manual] == []
