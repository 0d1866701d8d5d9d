import pytest


@pytest.fixture(scope="module", autouse=True)
def quick_starts(new_processes_lack_torch):
    """These tests start many processes."""
