"""Measures the time and memory of a new Python process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import click


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory."""
    output: str


def cost_of(*arguments: object, **environment: str) -> Cost:
    """Runs `python -m ARGUMENTS`."""
    command = [sys.executable, "-m", *map(str, arguments)]
    started = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes, text=True, env=os.environ | environment) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(command)} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes, output)
