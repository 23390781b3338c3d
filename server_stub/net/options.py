"""Command-line options for the commands that listen on a port."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli.options import PATH
from crayonrails.errors import BadInput

if TYPE_CHECKING:
    import ssl

certificate_option = click.option(
    "--cert", "certificate", type=PATH, help="Serve wss:// with this certificate chain (PEM)."
)
private_key_option = click.option(
    "--cert-key", "private_key", type=PATH, help="The certificate's key, if it is in a separate file."
)


def port_option(default: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--port", type=click.IntRange(0, 65535), default=default, show_default=True, help="0 is any free port."
    )


def tls_context(certificate: Path | None, private_key: Path | None) -> "ssl.SSLContext | None":
    import ssl

    if certificate is None:
        if private_key:
            raise BadInput("--cert-key needs --cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, private_key)
    except OSError as error:
        files = f"{certificate} and {private_key}" if private_key else certificate
        raise BadInput(f"{files}: no PEM certificate with its private key ({error.strerror})") from None
    return context
