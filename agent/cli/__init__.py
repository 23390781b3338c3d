"""The commands that need the agent. Each imports what it needs when it runs, so that `--help` stays quick."""

from agent.cli import map as map_command
from agent.cli.train import train
from agent.papers.fuzzy.cli import fuzzy
from agent.papers.rulebook.cli import rulebook

COMMANDS = [*map_command.COMMANDS, fuzzy, rulebook, train]
