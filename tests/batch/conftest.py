import os
from pathlib import Path

import pytest


@pytest.fixture(scope="module", autouse=True)
def new_processes_lack_torch():
    """As in a plain install. Thinc imports PyTorch wherever it finds it, which takes most of each start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("without_torch")), prepend=os.pathsep)
        yield
