"""Joins the page's modules into one script, so that a page is one file and needs no build step.

It knows the two forms that the page uses: `import { a, b } from "./file.js";`, and `export` before a declaration.
"""

import posixpath
import re
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)


def page_file(path: str) -> str:
    return files("server_stub").joinpath("page", *path.split("/")).read_text(encoding="utf-8")


def bundle(entry: str) -> str:
    """The module `entry` after all that it imports, each in a scope of its own."""
    scopes: dict[str, str] = {}

    def add(path: str) -> None:
        def link(found: re.Match[str]) -> str:
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            if imported not in scopes:
                add(imported)
            return f'const {found[1]} = modules["{imported}"];'

        source = _IMPORT.sub(link, _DOC_COMMENT.sub("", page_file(path)))
        exported = ", ".join(_EXPORT.findall(source))
        scopes[path] = f'modules["{path}"] = (() => {{\n{_EXPORT.sub("", source)}return {{ {exported} }};\n}})();\n'

    add(entry)
    return "const modules = {};\n" + "".join(scopes.values())
