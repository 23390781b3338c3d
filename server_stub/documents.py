"""Builds the page as a single HTML document: the live page that the server sends, or a replay to keep as a file."""

import base64
import gzip
import hashlib
import io
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from typing import NamedTuple

import msgspec

from crayonrails.log import Log
from server_stub.frames import FrameRecorder

_STYLES = ("base.css", "board.css", "game.css", "lobby.css")
_FRAMES_PER_CHUNK = 1000
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)


class Document(NamedTuple):
    html: str
    policy: str
    """The Content-Security-Policy: only the document's own script and style may run or load."""


@cache
def live_page() -> Document:
    return _document("live.js", "connect-src 'self'")


def replay_page(log: Log, reviews: Mapping[int, Sequence[msgspec.Struct]]) -> str:
    """`reviews` holds each reviewed seat's lessons."""
    with gzip.GzipFile(fileobj=(zipped := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as recording:
        recording.writelines(_recording_of(log, reviews))
    # In base 64, no name in the game can be mistaken for markup.
    packed = base64.b64encode(zipped.getvalue()).decode()
    data = f'<script type="text/plain" id="recording">{packed}</script>'
    return _document("replay.js", "connect-src 'none'", data).html


def _recording_of(log: Log, reviews: Mapping[int, Sequence[msgspec.Struct]]) -> Iterator[bytes]:
    """One JSON object, in chunks, so that the frames of a long game are never all in memory."""
    recorder, encode = FrameRecorder(log, reveal_all=True), msgspec.json.encode
    yield b'{"setting":%b,"reviews":%b,"frames":[' % (encode(recorder.setting()), encode(reviews))
    for start in range(0, recorder.total, _FRAMES_PER_CHUNK):
        yield b"," * bool(start) + b",".join(map(encode, recorder.frames_until(start + _FRAMES_PER_CHUNK)))
    yield b"]}"


def _document(entry: str, connections: str, data: str = "") -> Document:
    script, style = _bundle(entry), "".join(_page_file(f"styles/{name}") for name in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; {connections}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types picture"
    )
    head = f'<meta http-equiv="Content-Security-Policy" content="{escape(policy)}">\n<style>{style}</style>'
    body = f'{data}<script type="module">{script}</script>'
    before, _, after = _page_file("index.html").partition("<!-- scripts -->")
    return Document(before.replace("<!-- styles -->", head) + body + after, policy)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _page_file(path: str) -> str:
    return files("server_stub").joinpath("page", *path.split("/")).read_text(encoding="utf-8")


def _bundle(entry: str) -> str:
    """Joins the module `entry` and all that it imports into one script, so that the page needs no build step.

    It understands two forms only: `import { a, b } from "./file.js";`, and `export` before a declaration.
    """
    scopes: dict[str, str] = {}

    def add(path: str) -> None:
        def link(found: re.Match[str]) -> str:
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            if imported not in scopes:
                add(imported)
            return f'const {found[1]} = modules["{imported}"];'

        source = _IMPORT.sub(link, _DOC_COMMENT.sub("", _page_file(path)))
        exported = ", ".join(_EXPORT.findall(source))
        scopes[path] = f'modules["{path}"] = (() => {{\n{_EXPORT.sub("", source)}return {{ {exported} }};\n}})();\n'

    add(entry)
    return "const modules = {};\n" + "".join(scopes.values())
