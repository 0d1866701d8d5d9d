from importlib.metadata import version

from typer.testing import CliRunner

from spacy_discourse.cli import app


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"spacy-discourse {version('spacy-discourse')}\n"


def test_an_error_is_one_line_without_control_codes():
    result = CliRunner().invoke(app, ["parse", "no\x1b[2J\nsuch\x9bé.txt"])
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(r"Error: no\x1b[2J such\x9bé.txt does not exist")
