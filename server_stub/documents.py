"""The page as one HTML document: the one that the server gives out, and a replay to keep as a file."""

import base64
import gzip
import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

import msgspec

from crayonrails.log import Log
from crayonrails.messages import Lesson
from server_stub.bundle import bundle, page_file
from server_stub.frames import Recorder

_STYLES = ("base.css", "board.css", "game.css", "lobby.css")
_FRAMES_AT_ONCE = 1000


class Document(NamedTuple):
    html: str
    policy: str
    """Its Content-Security-Policy: nothing runs or loads but its own script and style."""


@cache
def live_page() -> Document:
    return _document("live.js", "connect-src 'self'")


def replay_page(log: Log, reviews: Mapping[int, Sequence[Lesson]]) -> str:
    """`reviews` are by seat."""
    with gzip.GzipFile(fileobj=(zipped := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as recording:
        recording.writelines(_recording_of(log, reviews))
    # In base 64, no name in the game can be read as markup.
    packed = base64.b64encode(zipped.getvalue()).decode()
    return _document(
        "file.js", "connect-src 'none'", f'<script type="text/plain" id="recording">{packed}</script>'
    ).html


def _recording_of(log: Log, reviews: Mapping[int, Sequence[Lesson]]) -> Iterator[bytes]:
    """One JSON object, in pieces, so that the frames of a long game are never all in memory."""
    recorder, encode = Recorder(log, revealing=True), msgspec.json.encode
    yield b'{"setting":%b,"reviews":%b,"frames":[' % (encode(recorder.setting()), encode(reviews))
    for start in range(0, recorder.frames_in_all, _FRAMES_AT_ONCE):
        yield b"," * bool(start) + b",".join(map(encode, recorder.frames_until(start + _FRAMES_AT_ONCE)))
    yield b"]}"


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
