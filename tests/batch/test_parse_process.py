"""What only a process of its own can show about `parse`: pipes, signals and a terminal."""

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pseudo-terminals")

SCRIPT = [Path(sysconfig.get_path("scripts"), "spacy-discourse")]
THROUGH_SPACY = [sys.executable, "-m", "spacy", "discourse"]
TEXT = "The café closed because the oven broke."


@pytest.fixture
def long_file(tmp_path):
    """Long to print, and quick to parse."""
    (tmp_path / "long.txt").write_text(TEXT + " " * 50_000, encoding="utf-8")
    return tmp_path / "long.txt"


@pytest.mark.parametrize(
    "route, stop, status", [(THROUGH_SPACY, "closed pipe", 141), (SCRIPT, "ctrl-c", 130)]
)
def test_a_closed_pipe_and_ctrl_c_end_quietly(long_file, route, stop, status):
    # More output than a pipe holds, so the command cannot finish before it is stopped.
    command = [*route, "parse", "--format", "jsonl", *[long_file] * 10]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"{"
        if stop == "closed pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", status)


def test_long_work_shows_a_bar_on_a_terminal_and_keeps_it_out_of_the_output(long_file):
    screen, terminal = os.openpty()
    command = [*SCRIPT, "parse", long_file, long_file, "-f", "csv"]
    environment = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, check=True)
    assert b"Parsing 1 of 2" in os.read(screen, 65536)
    assert b"\x1b" not in result.stdout and result.stdout.count("The café closed".encode()) == 2
    os.close(screen)
    os.close(terminal)
