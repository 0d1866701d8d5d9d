"""Remake relations.png from the bundled pipeline's output. Needs playwright, and chromium on PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import spacy_discourse

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent / "examples" / "texts" / "footbridge.txt"

doc = spacy_discourse.load()(SOURCE.read_text(encoding="utf-8"))
doc.user_data["id"] = SOURCE.name
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 800}, device_scale_factor=1.5)
    page.set_content(spacy_discourse.render(doc))
    page.locator(".sd-text").get_by_text("Although").hover()
    page.locator(".sd-view").screenshot(path=HERE / "relations.png")
