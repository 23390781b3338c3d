"""Runs each command of an install that has no extras, in the current folder."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from crayonrails.bot import BOTS

COMMAND = Path(sys.executable).with_name("crayonrails")
used = set()


def run(line: str, status: int = 0) -> str:
    used.add(line.split()[0])
    done = subprocess.run([COMMAND, *line.split()], capture_output=True, text=True, timeout=300)
    assert done.returncode == status, f"{line}\n{done.stderr}"
    return done.stderr if status else done.stdout


@contextmanager
def serving(line: str) -> Iterator[str]:
    """Yields HOST:PORT."""
    used.add(line.split()[0])
    command = [COMMAND, *line.split(), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            yield next(found[0] for said in server.stdout if (found := re.search(r"127\.0\.0\.1:\d+", said)))
        finally:
            server.terminate()


def page_at(address: str) -> str:
    return build_opener(ProxyHandler({})).open(f"http://{address}/", timeout=30).read().decode()


assert json.loads(run("match --bots swift,classic --seed 1 --log game.jsonl --json"))["winner"]
run("replay game.jsonl --verify --review classic --html game.html")
assert "<script" in Path("game.html").read_text(encoding="utf-8")
run("map simple --regions --svg simple.svg")
run("rules")
run("fuzzy copy mine.rules")
run("rulebook new book")

bots = BOTS.installed
report = json.loads(run(f"arena --bots {','.join(bots)} --seats 1 --games {len(bots)} --samples 5 --workers 1 --json"))
assert [bot["name"] for bot in report["bots"] if not bot["wins"]] == ["random"]

with serving("serve") as address:
    assert "<script" in page_at(address)
    run(f"lobby ws://{address}/")
    assert json.loads(run(f"connect ws://{address}/ --bot swift --against greedy --map simple --json"))["winner"]
with serving("play --no-browser --logs mine") as address:
    assert "<script" in page_at(address)
run("weights add-user someone")

for line, extra in {
    "train": "train",
    "arena --games 1 --plot plot.png": "plot",
    "arena --games 1 --scheduler tcp://127.0.0.1:1": "cluster",
    "connect eurorails://127.0.0.1:1 --map simple": "socketio",
}.items():
    (message,) = run(line, status=1).splitlines()
    assert f'pip install ".[{extra}]"' in message, message

commands = set(re.findall(r"^  (\w+)  ", run("--help").partition("Commands:")[2], re.MULTILINE))
assert commands and commands <= used, commands - used
print(f"{len(commands)} commands work")
