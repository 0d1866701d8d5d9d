"""Relations for people to read: a web page, terminal views and spreadsheet rows."""

from .page import render

__all__ = ["render"]
