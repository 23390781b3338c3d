from functools import partial

import pytest

from tests.disks import file_size_limit, filled, small_disk


@pytest.fixture(params=["ulimit", "tmpfs"])
def disk(request, tmp_path):
    """A folder, and a context in which no file there can grow past 4 KiB."""
    if request.param == "ulimit":
        yield tmp_path, partial(file_size_limit, 4096)
    else:
        with small_disk(tmp_path / "disk", 1024) as folder:
            yield folder, partial(filled, folder)
