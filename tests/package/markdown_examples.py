import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

_BLOCK = re.compile(r"^(?P<excuse><!-- not run: .+ -->\n+)?```python\n(?P<code>(?s:.*?))^```", re.MULTILINE)


def python_examples(page):
    """A page's runnable blocks, each padded so that a traceback gives the line in the page."""
    text = page.read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, block.start("code")) + block["code"]
        for block in _BLOCK.finditer(text)
        if not block["excuse"]
    ]
