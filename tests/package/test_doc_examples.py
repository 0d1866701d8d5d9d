"""The manual's Python runs as written. `<!-- not run: REASON -->` above a block leaves it out."""

import os
import shutil
import sysconfig

import pytest
from markdown_examples import ROOT, python_examples

README = ROOT / "README.md"
PAGES = [README, *(page for page in sorted(ROOT.glob("docs/*.md")) if python_examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    for folder in ("examples", "configs", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    examples = python_examples(page)
    assert examples
    namespace = {"__name__": "__main__"}
    for code in examples:
        exec(compile(code, page, "exec"), namespace)
