"""The `weights` commands: for the service's operator, and for its users."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli.options import PATH, force_option, json_option
from crayonrails.system.console import note, print_json, print_table, say, start_logging
from server_stub.net.options import certificate_option, port_option, private_key_option, tls_context

if TYPE_CHECKING:
    from agent.papers.neural.service.client import Account

_store_option = click.option(
    "--store", "folder", type=PATH, default="weights-store", show_default=True, help="The service's folder."
)
_deals_option = click.option(
    "--deals", type=click.IntRange(10, 100_000), default=200, show_default=True, help="Deals in the paired test."
)


def _account_options(command: Callable[..., None]) -> Callable[..., None]:
    url = click.argument("url")
    user = click.option("--user", required=True, envvar="CRAYONRAILS_USER", show_envvar=True, help="Who logs in.")
    authority = click.option("--ca", "authority", type=PATH, help="Trust this certificate (PEM) for wss://.")
    return url(user(authority(json_option(command))))


@click.group()
def weights() -> None:
    """Run or use the service that shares and improves the weights of `neural`.

    A user's password is read from CRAYONRAILS_PASSWORD, or else asked for.
    """


@weights.command()
@_store_option
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs --cert.")
@port_option(8767)
@certificate_option
@private_key_option
@click.option(
    "--batch", type=click.IntRange(1), default=20, show_default=True, help="New games that start a retraining."
)
@_deals_option
def serve(
    folder: Path, host: str, port: int, certificate: Path | None, private_key: Path | None, batch: int, deals: int
) -> None:
    """Run the service until Ctrl-C."""
    from server_stub.net.shutdown import serve_until_stopped
    from server_stub.weights.server import ServiceSettings, running_service

    service = running_service(ServiceSettings(folder, host, port, tls_context(certificate, private_key), batch, deals))
    serve_until_stopped(service, lambda url: say(f"Serving weights on {url} from {folder}. Ctrl-C stops it."))


@weights.command()
@click.argument("name")
@_store_option
@click.option("--ask", is_flag=True, help="Type a password, instead of getting a random one.")
@click.option("--force", is_flag=True, help="Give a user who exists a new password.")
@json_option
def add_user(name: str, folder: Path, ask: bool, force: bool, as_json: bool) -> None:
    """Let NAME log in. A running service takes it up at once."""
    import secrets

    from server_stub.weights.users import Users

    typed = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True) if ask else None
    password = typed or secrets.token_urlsafe(18)
    name = Users(folder).add(name, password, replace=force)
    if as_json:
        print_json({"user": name, "password": None if typed else password})
    else:
        say(f"Added {name}." if typed else f"Added {name}. The password is shown only now: {password}")


@weights.command()
@click.argument("name")
@_store_option
def remove_user(name: str, folder: Path) -> None:
    """Stop NAME from logging in. The games that they uploaded stay."""
    from server_stub.weights.users import Users

    Users(folder).remove(name)
    say(f"Removed {name}.")


@weights.command()
@_store_option
@_deals_option
@json_option
def retrain(folder: Path, deals: int, as_json: bool) -> None:
    """Retrain on the uploaded games now, and publish the result if it wins the paired test."""
    from server_stub.weights.store import WeightsStore
    from server_stub.weights.trainer import Retrainer

    start_logging()
    outcome = Retrainer(WeightsStore(folder), deals).retrain()
    if as_json:
        print_json(outcome)
    else:
        say(str(outcome))


@weights.command()
@_account_options
@click.option("--out", "path", type=PATH, default="weights/neural.json", show_default=True, help="The file to keep.")
@click.option("--version", type=click.IntRange(1, 10**9), help="An older version.  [default: the current one]")
@force_option
def fetch(
    url: str, user: str, authority: Path | None, as_json: bool, path: Path, version: int | None, force: bool
) -> None:
    """Download the weights. If the service is away or its file is bad, the previous ones stay."""
    from agent.papers.neural.service.fetch import fetch_weights

    fetched = fetch_weights(_account(url, user, authority), path, version, force)
    if fetched.problem:
        note(fetched.warning(path))
    if as_json:
        print_json({"path": str(path), "version": fetched.version, "problem": fetched.problem})
    elif fetched.version:
        say(f"Wrote version {fetched.version} to {path}")


@weights.command()
@_account_options
@click.argument("logs", nargs=-1, required=True, type=PATH)
def upload(url: str, user: str, authority: Path | None, as_json: bool, logs: tuple[Path, ...]) -> None:
    """Send the LOGS of finished games, with their players' names and every hand, for the service to learn from."""
    import asyncio

    from agent.papers.neural.service.client import upload_logs
    from crayonrails.errors import BadInput

    receipts = asyncio.run(upload_logs(_account(url, user, authority), logs))
    if as_json:
        print_json({"uploads": receipts})
    else:
        for receipt in receipts:
            say(f"{receipt.log}: {receipt.outcome}" + (f" ({receipt.reason})" if receipt.reason else ""))
    if refused := [receipt for receipt in receipts if receipt.reason]:
        more = f", and {len(refused) - 1} more" if len(refused) > 1 else ""
        raise BadInput(f"{refused[0].log} was refused{more}: {refused[0].reason}")


@weights.command()
@_account_options
def versions(url: str, user: str, authority: Path | None, as_json: bool) -> None:
    """List every version, with the test that it won."""
    import asyncio

    from agent.papers.neural.service.client import list_versions

    listing = asyncio.run(list_versions(_account(url, user, authority)))
    if as_json:
        print_json({"versions": listing.versions, "games": listing.games})
        return
    rows = []
    for version in listing.versions:
        trial = version.trial
        test = [trial.deals, f"{trial.turns_saved:.2f}", f"{trial.p_value:.3f}"] if trial else [""] * 3
        rows.append([version.number, version.published, version.games, *test])
    print_table(["version", "published", "games", "deals", "turns saved", "p"], rows)
    say(f"Games uploaded: {listing.games}")


def _account(url: str, user: str, authority: Path | None) -> "Account":
    import sys

    from agent.papers.neural.service.client import Account

    def ask() -> str:
        return str(click.prompt(f"Password for {user!r}", hide_input=True, err=True)) if sys.stdin.isatty() else ""

    return Account.of(url, user, authority, ask)
