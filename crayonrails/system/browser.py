"""Opens the user's browser."""

import subprocess
import sys

_OPEN = "import sys, webbrowser; webbrowser.open(sys.stdin.read())"


def show_in_browser(url: str) -> None:
    """Returns at once. Print `url` too, since there may be no browser.

    `webbrowser` runs in a process of its own: it may wait for the browser, which may print over a result or take
    the terminal.
    """
    quiet = subprocess.DEVNULL
    opener = subprocess.Popen(
        [sys.executable, "-I", "-c", _OPEN], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )
    if opener.stdin:
        with opener.stdin as pipe:
            pipe.write(url.encode())
