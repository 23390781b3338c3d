"""The kit's commands. Each imports what it needs when it runs, so that `--help` stays quick."""

from crayonrails.cli import arena, connect, rules

COMMANDS = [*arena.COMMANDS, connect.connect, connect.lobby, *rules.COMMANDS]
