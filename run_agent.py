"""The `crayonrails` command: gathers each package's commands and turns errors into one line."""

import io
import sys

import click

from agent import cli as agent_cli
from crayonrails import cli as kit_cli
from crayonrails.cli.repeats import StrictGroup
from crayonrails.errors import CrayonError
from crayonrails.system.console import note
from server_stub import cli as server_cli
from server_stub.weights.cli import weights

root = StrictGroup(
    "crayonrails",
    commands=[*kit_cli.COMMANDS, *server_cli.COMMANDS, *agent_cli.COMMANDS, weights],
    help="Play, host, replay and measure crayon-rail games.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(package_name="crayonrails")(root)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name that the console cannot encode must not end a game.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(root.main(sys.argv[1:] or ["--help"], prog_name="crayonrails", standalone_mode=False))
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (CrayonError, OSError) as error:
        _fail(str(error), 1)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, status: int) -> None:
    note("error: " + " ".join(message.splitlines()))
    sys.exit(status)


if __name__ == "__main__":
    main()
