"""An option that is given twice either adds up or must agree, on every command."""

import click
import pytest

from crayonrails.cli.options import list_option
from crayonrails.cli.repeats import StrictGroup
from run_agent import root
from tests.staging import run_command


def commands(command=root, words=()):
    yield words, command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, (*words, name))


COMMANDS = {" ".join(words): command for words, command in commands() if not isinstance(command, click.Group)}


def two_values(option):
    if isinstance(option.type, click.Choice):
        return [str(choice) for choice in option.type.choices[:2]]
    least = getattr(option.type, "min", None) or 0
    return [str(least + 1), str(least + 2)]


@pytest.fixture
def received(monkeypatch):
    """What each command is called with. None of them runs."""
    calls = []
    for command in COMMANDS.values():
        monkeypatch.setattr(command, "callback", lambda **parameters: calls.append(parameters))
    return calls


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_adds_up_or_must_agree(capsys, received, name):
    parameters = COMMANDS[name].params
    for option in (each for each in parameters if isinstance(each, click.Option)):
        required = [each for each in parameters if each.required and each is not option]
        words = [word for each in required for word in ([*each.opts, "1"] if each.opts[0][0] == "-" else ["1"])]
        line, flag = [*name.split(), *words], option.opts[0]
        if option.is_flag:
            assert run_command(capsys, *line, flag, flag) == (0, "", "")
            continue
        first, second = two_values(option)
        assert run_command(capsys, *line, flag, first, flag, first) == (0, "", "")
        outcome = run_command(capsys, *line, flag, first, f"{flag}={second}")
        if option.multiple:
            assert [str(value) for value in received[-1][option.name]] == [first, second]
        else:
            assert outcome == (2, "", f"error: {flag} is given two different values; pass it once\n")


@pytest.mark.parametrize(
    ("name", "line"), [("match", "--bots"), ("arena", "--bots"), ("connect", "ws://127.0.0.1/ --against")]
)
def test_lists_of_bots_add_up(capsys, received, name, line):
    run_command(capsys, name, *line.split(), "swift,easy", line.split()[-1], "greedy")
    assert ["swift", "easy", "greedy"] in received[0].values()


@pytest.mark.parametrize(
    "name", [name for name, each in COMMANDS.items() if any("--rule" in p.opts for p in each.params)]
)
def test_one_rule_cannot_be_given_two_values(capsys, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    arguments = {"connect": ["ws://127.0.0.1:0/"], "rulebook exercise": ["book"]}.get(name, [])
    rules = ["--rule", "start_cash=10", "--rule", "Start-Cash=20"]
    status, _, err = run_command(capsys, *name.split(), *arguments, "--map", "simple", *rules)
    assert (status, err) == (1, "error: --rule Start-Cash=20: start_cash is given twice with different values\n")


def parse(*arguments):
    """A command with the kinds of option that the product may come to have."""

    @click.command()
    @list_option("--bots", default="swift", help="Names.")
    @click.option("--seed", "-s", type=int)
    @click.option("--name")
    @click.option("--colour/--no-colour")
    @click.option("--fast", "pace", flag_value="fast")
    @click.option("--slow", "pace", flag_value="slow")
    @click.argument("rest", nargs=-1)
    def command(**parameters):
        return parameters

    return StrictGroup(commands=[command]).main(["command", *arguments], standalone_mode=False)


def test_a_list_adds_up_in_order_and_replaces_its_default():
    assert parse()["bots"] == ["swift"]
    assert parse("--bots", "b, a", "--bots", "a")["bots"] == ["b", "a", "a"]


def test_two_spellings_of_one_value_agree():
    assert parse("--seed", "07", "-s7", "--no-colour", "--no-colour")["seed"] == 7


def test_a_value_that_looks_like_an_option_is_no_repeat():
    assert parse("--name", "--seed", "--seed", "1", "--", "--seed", "2")["rest"] == ("--seed", "2")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-s1 file --seed 2", "--seed is given two different values"),
        ("--seed x --seed 1", "'x' is not a valid integer"),
        ("--no-colour --colour", "--colour and --no-colour contradict each other"),
        ("--fast --slow", "--fast and --slow contradict each other"),
        ("--seed 1 --seed", "requires an argument"),
        ("--sed 1 --sed 2", "No such option"),
    ],
)
def test_uses_that_disagree_are_refused(arguments, words):
    with pytest.raises(click.UsageError, match=words):
        parse(*arguments.split())
