import tracemalloc

import pytest

from crayonrails.errors import BadInput
from crayonrails.system.files import read_bytes


def test_a_file_past_the_limit_is_refused_without_being_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**25 + 1)
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="larger than the limit of 32 MiB"):
            read_bytes(tmp_path / "huge", 2**25)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
