import os
import shutil

import pytest

from tests.browser.support import Browser, launched


@pytest.fixture
def logs(tmp_path):
    return tmp_path / "the games"


@pytest.fixture
async def browser():
    """Fails the test if any of its pages reported an error."""
    without = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    try:
        import playwright.async_api  # noqa: F401
    except ImportError:
        without("needs playwright: pip install '.[browser]'")
    if not shutil.which("chromium"):
        without("needs chromium on PATH")
    async with launched() as chromium:
        yield (opened := Browser(chromium))
    assert opened.errors == []
