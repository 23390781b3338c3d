"""Counts the cores that this process may use, within the CPU quotas of Linux's control groups."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def core_count(proc: Path = Path("/proc/self")) -> int:
    """A container's quota is rounded up."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(quota) for folder in _cgroup_folders(proc) if (quota := _quota(folder)))])


def _cgroup_folders(proc: Path) -> Iterator[Path]:
    """The process's control groups for CPU time, with their ancestors, whose limits bind it too."""
    try:
        groups, mounts = (os.fsdecode((proc / name).read_bytes()).splitlines() for name in ("cgroup", "mountinfo"))
    except OSError:  # Only Linux has them.
        return
    # A line is `id:controllers:path`. Version 2 lists no controller.
    paths = {name: path for _, names, path in (line.split(":", 2) for line in groups) for name in names.split(",")}
    for mount in mounts:
        place, _, system = mount.partition(" - ")
        if system.startswith("cgroup2 "):
            path = paths.get("")
        elif system.startswith("cgroup ") and "cpu" in system.split()[-1].split(","):
            path = paths.get("cpu")
        else:
            continue
        # A container's mount often starts at its own group.
        root, mount_point = place.split()[3:5]
        group = PurePosixPath(path or root)
        inside = group.relative_to(root) if group.is_relative_to(root) else PurePosixPath()
        yield from (Path(mount_point, each) for each in (inside, *inside.parents))


def _quota(folder: Path) -> float | None:
    """The quota in cores. A group with no limit holds `max` in version 2, and -1 in version 1."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in names for word in (folder / name).read_bytes().split())
            return quota / period if quota > 0 else None
    return None
