"""Disks that fill up, for real: a limit on the size of files, and a small file system."""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def file_size_limit(size):
    """As `ulimit -f`, in bytes, for this process and the commands that it starts."""
    resource = pytest.importorskip("resource", reason="this system cannot limit the size of files")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def small_disk(folder, kib=256):
    """Mounts a tmpfs of that size on `folder`, and yields the folder."""
    if not shutil.which("mount"):
        pytest.skip("a small file system cannot be mounted here: there is no mount command")
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kib}k", "tmpfs", folder]
    mounted = subprocess.run(mount, capture_output=True, text=True)
    if mounted.returncode:
        pytest.skip(f"a small file system cannot be mounted here: {mounted.stderr.strip()}")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    """Leaves no free block on a `small_disk`. A file can still grow to the end of its last block of 4 KiB."""
    assert os.path.ismount(disk)
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError) as full:
        while True:
            file.write(bytes(4096))
    assert full.value.errno == errno.ENOSPC
    try:
        yield
    finally:
        ballast.unlink()
