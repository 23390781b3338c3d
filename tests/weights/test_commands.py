import json
import re
import subprocess
import sys

from agent.papers.neural.service.client import PASSWORD_VARIABLE
from tests.network.helpers import self_signed, started
from tests.staging import run_command
from tests.weights.support import PASSWORD, USER, game, stocked, written


def test_a_user_fetches_uploads_and_lists_over_tls(tmp_path, capsys, monkeypatch):
    certificate, key = self_signed(tmp_path)
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    options = ["--store", stocked(tmp_path), "--port", "0", "--cert", certificate, "--cert-key", key]
    with started("weights", "serve", *options) as server:
        url = re.search(r"wss://\S+", server.stdout.readline())[0]

        def run(command, *more):
            status, output, error = run_command(
                capsys, "weights", command, url, "--user", USER, "--ca", certificate, "--json", *more
            )
            return status, json.loads(output), error.count("\n")

        out = tmp_path / "neural.json"
        assert run("fetch", "--out", out) == (0, {"path": str(out), "version": 1, "problem": None}, 0)
        status, sent, error_lines = run("upload", tmp_path / "missing.jsonl", written(tmp_path, game()))
        assert (status, error_lines) == (1, 1)
        assert [each["outcome"] for each in sent["uploads"]] == ["refused", "accepted"]
        assert run("versions")[1]["games"] == 1
        status, _, error = run_command(capsys, "weights", "versions", url, "--user", USER)
        assert (status, "certificate verify failed" in error) == (1, True)
    status, fetched, warnings = run("fetch", "--out", out)
    assert (status, fetched["version"], warnings) == (0, None, 1)


def test_retraining_an_empty_store_is_one_line_and_makes_no_folder(tmp_path, capsys):
    status, _, error = run_command(capsys, "weights", "retrain", "--store", tmp_path / "mistyped")
    assert (status, error.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])


def test_the_commands_that_plan_nothing_do_not_import_numba():
    script = """
import sys
import agent.papers.neural.service.client, server_stub.weights.cli, server_stub.weights.users
assert "numpy" not in sys.modules
import agent.papers.neural.service.fetch
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
