"""Libraries that come only with one of the project's extras."""

from collections.abc import Iterator
from contextlib import contextmanager

from crayonrails.errors import CrayonError


class MissingExtra(CrayonError, ImportError):
    """An optional library is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports that `extra` provides: `with needs_extra("train"): import sklearn`."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise MissingExtra(f"{error.name} is not installed; run `{command}` in the project's folder") from None
