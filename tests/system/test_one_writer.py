"""The product writes files only through `crayonrails.system.atomic` and `crayonrails.system.line_file`."""

import ast
import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SOURCES = [PROJECT / "run_agent.py"] + [
    path for package in ("crayonrails", "agent", "server_stub", "maps") for path in (PROJECT / package).rglob("*.py")
]
EXCEPTIONS = {
    "crayonrails/system/atomic.py": "the writer itself",
    "crayonrails/system/line_file.py": "the writer of lines",
    "agent/papers/rulebook/database.py": "SQLite changes a rulebook in transactions",
    "server_stub/storage/ownership.py": "a lock file, which stays empty",
    "crayonrails/pool/watchdog.py": "the fault handler writes a temporary file as the process dies",
}

WRITERS = re.compile(
    r".*\.(write_text|write_bytes|tofile|truncate)|shutil\.(copy\w*|move)|sqlite3\.connect"
    r"|(.*\.)?(FileIO|\w*FileHandler|NamedTemporaryFile|mkstemp)"
)
SAVERS = re.compile(r".*\.savefig|(np|numpy)\.save\w*")
WRITING_MODE = re.compile(r"(?=.*[wax+])[rwaxbt+]{1,3}")


def writes(source):
    """The lines of the calls that may write a file."""
    tree = ast.parse(source)
    buffers = set(re.findall(r"(\w+) :?= (?:io\.)?(?:Bytes|String)IO\(", source))
    return [node.lineno for node in ast.walk(tree) if isinstance(node, ast.Call) and is_write(node, buffers)]


def is_write(call, buffers):
    name = ast.unparse(call.func)
    if SAVERS.fullmatch(name):
        return ast.unparse(call.args[0]).strip("(").split()[0] not in buffers
    if name == "os.open":
        return bool(re.search("O_WRONLY|O_RDWR|O_CREAT", ast.unparse(call)))
    if name in ("open", "io.open", "os.fdopen") or name.endswith(".open"):
        arguments = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
        constants = [node.value for each in arguments for node in ast.walk(each) if isinstance(node, ast.Constant)]
        return any(WRITING_MODE.fullmatch(str(constant)) for constant in constants)
    return bool(WRITERS.fullmatch(name))


def test_no_other_source_writes_a_file():
    found = {path.relative_to(PROJECT).as_posix(): writes(path.read_text(encoding="utf-8")) for path in SOURCES}
    assert {name: lines for name, lines in found.items() if lines and name not in EXCEPTIONS} == {}
    assert [name for name in EXCEPTIONS if not found.get(name)] == []


@pytest.mark.parametrize(
    ("source", "is_one"),
    [
        ("path.write_text(text)", True),
        ("open(path, 'w' if force else 'x')", True),
        ("path.open(mode='r+b')", True),
        ("os.open(path, os.O_WRONLY)", True),
        ("figure.savefig(path)", True),
        ("np.savez(path, a=a)", True),
        ("shutil.copyfile(a, b)", True),
        ("path.open('rb')", False),
        ("figure.savefig(picture := BytesIO())", False),
    ],
)
def test_the_search_knows_a_write(source, is_one):
    assert bool(writes(source)) == is_one
