import os
from contextlib import closing
from functools import partial

import pytest

from crayonrails import CrayonError
from crayonrails.pool import Pool
from tests.staging import tiny_board


@pytest.fixture(scope="module")
def pool():
    with closing(Pool(1)) as pool:
        yield pool


def dies(tries, times):
    with tries.open("a") as file:
        file.write(".")
    return os._exit(9) if len(tries.read_text()) <= times else "done"


def test_a_job_is_run_again_in_a_new_process_but_only_three_times(pool, tmp_path):
    assert dict(pool.as_completed([(7, partial(dies, tmp_path / "twice", 2))])) == {7: "done"}
    with pytest.raises(CrayonError, match="3 times, last with status 9"):
        list(pool.as_completed([(0, partial(dies, tmp_path / "always", 99))]))
    assert (tmp_path / "always").read_text() == "..."


def test_a_job_that_raises_is_reported_with_its_error(pool):
    with pytest.raises(CrayonError, match=r"last with ValueError.*not a number"):
        list(pool.as_completed([(0, partial(int, "not a number"))]))


def count_boards(board, seen=set()):  # noqa: B006
    seen.add(board)
    return len(seen)


def test_a_worker_builds_a_board_once_for_all_jobs(pool):
    jobs = enumerate([partial(count_boards, tiny_board())] * 3)
    assert dict(pool.as_completed(jobs)) == {0: 1, 1: 1, 2: 1}
