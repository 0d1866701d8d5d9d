import os
import signal
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_discourse.cli import app

ROUTES = {
    "script": [str(Path(sysconfig.get_path("scripts"), "spacy-discourse"))],
    "spacy": [sys.executable, "-m", "spacy", "discourse"],
}


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"spacy-discourse {version('spacy-discourse')}\n"


def test_an_error_is_one_line_without_control_codes():
    result = CliRunner().invoke(app, ["parse", "no\x1b[2J\nsuch\x9bé.txt"])
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(r"Error: no\x1b[2J such\x9bé.txt does not exist")


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("stop, status", [("closed pipe", 141), ("ctrl-c", 130)])
def test_a_closed_pipe_and_ctrl_c_end_quietly(tmp_path, route, stop, status):
    # More output than a pipe holds, so the command cannot finish before it is stopped.
    (tmp_path / "a.txt").write_text("We left because it rained." + " " * 50_000)
    command = [*ROUTES[route], "parse", "--format", "jsonl", *[tmp_path / "a.txt"] * 10]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"{"
        if stop == "closed pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", status)
