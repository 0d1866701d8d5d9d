"""What a user gets from a wheel or a git URL, far from this checkout and from the test tools."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from markdown_examples import ROOT, python_examples

pytestmark = pytest.mark.install

UV = [sys.executable, "-m", "uv"]  # installs what pip would, in a tenth of the time
GUARD = """
import importlib.util, os, sys

def forbid_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("used the network:", event, arguments, file=sys.stderr, flush=True)
        os._exit(1)  # an exception could be caught

sys.addaudithook(forbid_network)
assert importlib.util.find_spec("torch") is None
assert importlib.util.find_spec("spacy_discourse").origin.startswith(sys.prefix)
"""
# ONNX Runtime's telemetry goes past Python's sockets, and only this variable stops it.
AFTERWARDS = '\nassert os.environ["ORT_DISABLE_TELEMETRY"] == "1"'


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A new git repository of the working tree, less what git ignores."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Copy"]):
        run("git", *settings, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source distribution, so that is tested too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, repository)
    [path] = folder.glob("*.whl")
    return path


def test_the_wheel_holds_the_whole_package_and_is_under_60_megabytes(repository, wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == set(run("git", "ls-files", "spacy_discourse", cwd=repository).splitlines())
    assert wheel.stat().st_size < 60_000_000


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_new_install_runs_the_readme_without_torch_or_network(origin, repository, wheel, tmp_path):
    requirement = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    scripts = tmp_path / "environment" / ("Scripts" if os.name == "nt" else "bin")
    run(*UV, "venv", "--python", sys.executable, scripts.parent, cwd=tmp_path)
    run(*UV, "pip", "install", "--python", scripts.parent, requirement, cwd=tmp_path)

    plain = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "PYTHON"))}
    example = python_examples(ROOT / "README.md")[0]
    assert run(scripts / "python", "-c", GUARD + example + AFTERWARDS, cwd=tmp_path, env=plain).strip()
    text = "The match was cancelled because the pitch had flooded."
    assert '"Explicit"' in run(
        scripts / "spacy-discourse", "parse", "--format=jsonl", "-", input=text, cwd=tmp_path
    )
