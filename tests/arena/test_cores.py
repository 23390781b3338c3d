import os

import pytest

from crayonrails.pool.cores import core_count

V1 = "4:memory:/elsewhere\n3:cpu,cpuacct:{}\n0::/\n", "cgroup cgroup rw,cpu,cpuacct"
V2 = "0::{}\n", "cgroup2 cgroup2 rw"


@pytest.mark.parametrize(
    ("version", "group", "root", "files", "cores"),
    [
        (V2, "/", "/", {"cpu.max": "200000 100000"}, 2),
        (V2, "/", "/", {"cpu.max": "150000 100000"}, 2),
        (V2, "/", "/", {"cpu.max": "10000 100000"}, 1),
        (V2, "/", "/", {"cpu.max": "max 100000"}, 64),
        (V2, "/", "/", {"cpu.max": "9900000 100000"}, 64),
        (V2, "/pod/box", "/", {"pod/cpu.max": "300000 100000", "pod/box/cpu.max": "max 100000"}, 3),
        (V1, "/docker/ab", "/docker/ab", {"cpu.cfs_quota_us": "200000", "cpu.cfs_period_us": "50000"}, 4),
        (V1, "/job", "/", {"job/cpu.cfs_quota_us": "500000", "job/cpu.cfs_period_us": "100000"}, 5),
        (V1, "/", "/", {"cpu.cfs_quota_us": "-1", "cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_cpu_quota_limits_the_cores(tmp_path, monkeypatch, version, group, root, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    groups, system = version
    (tmp_path / "cgroup").write_text(groups.format(group))
    (tmp_path / "mountinfo").write_text(f"1 0 8:1 / / rw - ext4 sda rw\n2 1 0:9 {root} {tmp_path} rw - {system}\n")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert core_count(tmp_path) == cores


def test_a_system_without_control_groups_uses_every_core(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert core_count(tmp_path) == 64
