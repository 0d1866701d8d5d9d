import importlib.util
import os
import shutil
import signal
from pathlib import Path

import pytest
import spacy

import spacy_discourse

ROOT = Path(__file__).resolve().parent.parent

# ONNX Runtime reports to its makers unless told not to, and a test may import it directly.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A job in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def require(present, reason):
    """Skip a test that lacks something optional. CI has it all, so there a lack is a failure."""
    if present:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def nlp():
    return spacy_discourse.load()


@pytest.fixture(scope="session")
def classic():
    return spacy_discourse.load("classic")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared, which are not part of the repository")
    return folder


@pytest.fixture(scope="session")
def gum_root(shared):
    return shared / "gum"


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    require(path, "needs chromium on PATH")
    return path


@pytest.fixture
def en_core_web_sm():
    """A new copy of spaCy's small English pipeline, free to add components to."""
    require(importlib.util.find_spec("en_core_web_sm"), "needs: python -m spacy download en_core_web_sm")
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def story():
    return (
        "The ferry didn't sail on Monday because the wind was too strong. Many passengers slept in the "
        "terminal. However, nobody complained.\n\n"
        'The captain said, "We\'ll leave when the sea is calm." She checked the forecast every hour, and her '
        "crew handed out blankets. If the storm had lasted, the food would have run out.\n\n"
        "The island's only shop was nearly empty. It had had no delivery for a week. Although the owner was "
        "worried, he kept his prices low."
    )


@pytest.fixture(scope="module")
def new_processes_lack_torch():
    """As in a plain install. Thinc imports PyTorch wherever it finds it, which takes most of each start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT / "tests" / "without_torch"), prepend=os.pathsep)
        yield
