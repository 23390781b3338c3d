"""Refuses an option that is given twice with different values, where click would silently keep the last."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import click


class _Occurrence(NamedTuple):
    option: click.Option
    name: str
    typed: Any


class StrictGroup(click.Group):
    """The root of a command tree. It checks the options of every command below it, whatever that command's class."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:  # Shell completion must not raise errors.
            _check_repeats(ctx, args)
        return super().parse_args(ctx, args)


def _check_repeats(context: click.Context, args: list[str]) -> None:
    command = context.command
    given, rest = _collect(command, args)
    for uses in given.values():
        _check_agreement(context, uses)
    if isinstance(command, click.Group) and rest and (subcommand := command.get_command(context, rest[0])):
        _check_repeats(click.Context(subcommand, context, rest[0]), rest[1:])


def _check_agreement(context: click.Context, uses: list[_Occurrence]) -> None:
    """Values are compared after conversion to their type. They are not shown, since one may be a secret."""
    first, *others = uses
    for use in others:
        if use.name != first.name:
            raise click.UsageError(f"{first.name} and {use.name} contradict each other; pass one of them")
        read = partial(use.option.type_cast_value, context)
        if use.typed != first.typed and read(use.typed) != read(first.typed):
            raise click.UsageError(f"{use.name} is given two different values; pass it once")


def _collect(command: click.Command, args: list[str]) -> tuple[dict[str, list[_Occurrence]], list[str]]:
    """The occurrences of each single-valued option, and the remaining arguments.

    Click parses them for a copy of the command whose options keep every value. The real command reports other errors.
    """
    forms = {f"form_{number}": form for number, form in enumerate(_forms(command))}
    collectors: list[click.Parameter] = [
        click.Option([*names, key], multiple=True, is_flag=True)
        if option.is_flag or option.count
        else click.Option([*names, key], multiple=True, nargs=option.nargs)
        for key, (option, names) in forms.items()
    ]
    parsed = click.Command(None, params=collectors, add_help_option=False).make_context(
        None,
        list(args),
        resilient_parsing=True,
        ignore_unknown_options=True,
        allow_interspersed_args=command.allow_interspersed_args,
    )
    given = defaultdict(list)
    for key, (option, names) in forms.items():
        if not (option.multiple or option.count):
            for typed in parsed.params[key] or ():
                given[option.name].append(_Occurrence(option, max(names, key=len), typed))
    return given, parsed.args


def _forms(command: click.Command) -> Iterator[tuple[click.Option, list[str]]]:
    """Each option with its names. An on/off flag has two forms."""
    for option in command.params:
        if isinstance(option, click.Option):
            yield option, option.opts
            if option.secondary_opts:
                yield option, option.secondary_opts
