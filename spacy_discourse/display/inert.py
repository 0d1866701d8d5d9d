"""Users' text made harmless to whatever shows it."""

import re

# Control codes but tab and line feed, codes that reorder text, and the stand-ins for a file name's bad bytes.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WHITESPACE = re.compile(r"\s+")


def visible(text: str) -> str:
    """The text with each control code spelt out, as in `\\x1b`."""
    return _ACTIVE.sub(lambda code: ascii(code[0])[1:-1], text)


def flowed(text: str) -> str:
    """The text on one line, with its control codes spelt out."""
    return visible(_WHITESPACE.sub(" ", text))


def label(name: object) -> str:
    """A name on one line. Its spaces are kept, since it may be a path."""
    return visible(str(name)).replace("\n", r"\n").replace("\t", r"\t")


def cell(value: object) -> object:
    """A value that a spreadsheet will not run as a formula."""
    if not isinstance(value, str):
        return round(value, 4) if isinstance(value, float) else value
    text = label(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
