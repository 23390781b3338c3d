"""The page as one HTML document: the one that the server gives out, and a replay to keep as a file."""

import base64
import gzip
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

import msgspec

from crayonrails.log import Log
from crayonrails.showing.coaching import Lesson
from crayonrails.showing.recording import Recorder
from server_stub.bundling import bundle, page_file

_STYLES = ("base.css", "board.css", "game.css", "lobby.css")


class Document(NamedTuple):
    html: str
    policy: str
    """Its Content-Security-Policy: nothing runs or loads but its own script and style."""


@cache
def live_page() -> Document:
    return _document("live.js", "connect-src 'self'")


def replay_page(log: Log, reviews: Mapping[int, Sequence[Lesson]]) -> str:
    """The service `page`. `reviews` are by seat."""
    recorder = Recorder(log, revealing=True)
    frames = recorder.frames_until(recorder.frames_in_all)
    recording = msgspec.json.encode({"setting": recorder.setting(), "frames": frames, "reviews": reviews})
    # In base 64, no name in the game can be read as markup.
    packed = base64.b64encode(gzip.compress(recording, compresslevel=6, mtime=0)).decode()
    return _document(
        "file.js", "connect-src 'none'", f'<script type="text/plain" id="recording">{packed}</script>'
    ).html


def _document(entry: str, connections: str, data: str = "") -> Document:
    script, style = bundle(entry), "".join(page_file(f"styles/{name}") for name in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; {connections}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types picture"
    )
    head = f'<meta http-equiv="Content-Security-Policy" content="{escape(policy)}">\n<style>{style}</style>'
    body = f'{data}<script type="module">{script}</script>'
    before, _, after = page_file("index.html").partition("<!-- scripts -->")
    return Document(before.replace("<!-- styles -->", head) + body + after, policy)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
