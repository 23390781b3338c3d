import ast
from collections import defaultdict
from pathlib import Path

PROJECT = Path(__file__).parents[1]


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for package in ("agent", "crayonrails", "maps", "server_stub"):
        for path in (PROJECT / package).rglob("*.py"):
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(path.relative_to(PROJECT).as_posix())
    assert "Board" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
