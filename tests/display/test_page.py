import re

import pytest
from sample_docs import REASON, english, ferry, hostile, relate

from spacy_discourse import render

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser(chromium):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def tabs(browser):
    """One tab with scripts and one without, for all the tests: opening a tab is the slow part."""
    return {on: browser.new_page(offline=True, java_script_enabled=on) for on in (True, False)}


@pytest.fixture
def show(tabs, tmp_path):
    """Open HTML from a file. A script error or a request for anything else fails the test."""
    path = tmp_path / "page.html"

    def open_page(html, scripts=True, scheme="light", width=1280):
        path.write_text(html, encoding="utf-8")
        page = tabs[scripts]
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 720})
        page.mouse.move(0, 0)
        page.goto(path.as_uri())
        return page

    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url == path.as_uri() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tabs[True].on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tabs[True].remove_listener(event, listener)
    assert faults == []


def lit(page, argument):
    return "".join(page.locator(f".sd-text .sd-{argument}").all_text_contents())


def shown(page):
    return page.locator(".sd-row:visible b").all_text_contents()


def test_pointing_at_a_connective_lights_both_arguments_and_shows_sense_and_score(show):
    page = show(render(ferry()))
    page.locator(".sd-text").get_by_text("However").hover()
    assert lit(page, "arg1") == "The ferry stayed in port because the wind rose"
    assert lit(page, "arg2") == "the buses ran"
    assert re.search(r"Comparison\.Contrast\s+0\.80", page.locator(".sd-card").inner_text())
    page.locator(".sd-text").get_by_text("because").hover()
    assert (lit(page, "arg1"), lit(page, "arg2")) == ("The ferry stayed in port", "the wind rose")
    page.mouse.move(0, 0)
    assert lit(page, "arg1") == "" and page.locator(".sd-card").is_hidden()


def test_tabbing_reaches_every_relation_in_order(show):
    doc = ferry()
    page = show(render(doc))
    page.get_by_label("Score from").focus()
    for relation in doc._.discourse_relations:
        page.keyboard.press("Tab")
        assert lit(page, "arg2") == " ".join(relation.arg2.text.split())
        assert (relation.sense or relation.type) in page.locator(".sd-card").inner_text()
    page.keyboard.press("Escape")
    assert lit(page, "arg2") == ""


def test_each_piece_of_an_argument_is_labelled_once(show):
    page = show(render(ferry()))
    page.locator(".sd-row", has_text="Temporal.Synchronous").last.hover()
    assert page.locator("[data-label=Arg1]").all_text_contents() == ["The captain", "said nothing"]
    page.locator(".sd-text").get_by_text("However").hover()
    assert page.locator("[data-label=Arg1]").count() == 1
    page.locator(".sd-text").get_by_text("then", exact=True).hover()
    assert page.locator(".sd-signal").all_text_contents() == ["If", "then"]


def test_a_connective_s_mark_stays_next_to_it_where_an_implicit_relation_starts_too(show):
    doc = english("Yeast grows and makes gas.")
    doc._.discourse_relations = [
        relate(doc, "Explicit", "and", "Yeast grows", "makes gas", "Expansion.Conjunction"),
        relate(doc, "Implicit", "", "Yeast grows", "and makes gas", REASON),
    ]
    page = show(render(doc))
    page.locator(".sd-text .sd-mark").last.hover()
    assert lit(page, "arg2") == "makes gas" and "Conjunction" in page.locator(".sd-card").inner_text()


def test_filters_pick_type_sense_and_score(show):
    page = show(render(ferry()))
    page.locator("[name=type]").select_option("Implicit")
    assert shown(page) == ["(and)"]
    page.locator(".sd-text").get_by_text("However").hover()
    assert lit(page, "arg1") == ""
    page.locator("[name=type]").select_option("")
    page.locator("[name=sense]").select_option("Contingency")
    assert shown(page) == ["because", "If … then"]
    page.get_by_label("Score from").fill("0.95")
    assert shown(page) == ["If … then"]
    assert page.locator(".sd-text .sd-mark:visible").count() == 1
    assert page.locator(".sd-shown").inner_text() == "1 of 6 shown"


def test_without_scripts_the_text_and_every_relation_can_be_read(show):
    doc = ferry()
    page = show(render(doc), scripts=False)
    assert " ".join(page.locator(".sd-text").all_inner_texts()).split() == doc.text.split()
    rows = page.locator(".sd-row").all_inner_texts()
    for row, relation in zip(rows, doc._.discourse_relations, strict=True):
        assert (relation.sense or relation.type) in row and " ".join(relation.arg2.text.split()) in row
    assert "The captain … said nothing" in rows[4]
    assert page.locator(".sd-filters").is_hidden()


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_contrast_and_nothing_depends_on_colour_alone(show, scheme):
    page = show(render(ferry()), scheme=scheme)
    page.locator(".sd-text").get_by_text("However").hover()

    def styles(selector, name, pseudo=None):
        script = "(all, [name, pseudo]) => all.map(e => getComputedStyle(e, pseudo)[name])"
        return set(page.eval_on_selector_all(selector, script, [name, pseudo]))

    [paper] = styles(".sd-view", "backgroundColor")
    assert (luminance(paper) > 0.5) == (scheme == "light")
    for ink in styles(".sd-text, .sd-connective, .sd-row b, .sd-score", "color"):
        for ground in styles(".sd-view, .sd-card, .sd-arg1, .sd-arg2", "backgroundColor"):
            darker, lighter = sorted(luminance(colour) + 0.05 for colour in (ink, ground))
            assert lighter / darker >= 4.5, (ink, ground)
    assert len(styles(".sd-connective", "color")) == 3
    assert len(styles(".sd-row .sd-mark", "content", "::before")) == 5
    assert len(styles(".sd-text :is(.sd-arg1, .sd-arg2)", "textDecorationStyle")) == 2


def test_markup_and_control_codes_stay_text(show):
    html = render(hostile())
    assert not re.search("[\x00-\x08\x1b\x9b\u202e]", html)
    page = show(html)
    page.locator(".sd-connective").first.hover()
    assert page.evaluate("window.ran") is None
    assert page.locator("img, u, [onclick]").count() == 0
    assert "</body><script>window.ran = 1</script>" in lit(page, "arg1")


def test_a_narrow_window_does_not_scroll_sideways(show):
    long_word = english(f"{'x' * 300} fell so we left.")
    long_word._.discourse_relations = [relate(long_word, "Explicit", "so", "x" * 300, "we left", REASON)]
    page = show(render([ferry(), long_word]), width=360)
    page.locator(".sd-connective").last.hover()
    assert lit(page, "arg2") == "we left"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_views_in_a_notebook_are_independent_and_leave_its_style_alone(show):
    view = render(ferry())._repr_html_()
    page = show(f'<meta charset="utf-8"><body data-jp-theme-light="false"><p id="own">Notes</p>{view}{view}')
    first, second = page.locator(".sd-view").all()
    second.locator("[name=type]").select_option("Implicit")
    assert (len(shown(first)), len(shown(second))) == (6, 1)
    assert page.evaluate("getComputedStyle(own).color") == "rgb(0, 0, 0)"
    assert luminance(first.evaluate("view => getComputedStyle(view).backgroundColor")) < 0.1


@pytest.mark.parametrize("text", ["", " \n\n ", "Nothing links here."])
def test_a_doc_without_relations_is_a_page_too(show, text):
    doc = english(text)
    doc._.discourse_relations = []
    assert show(render(doc)).locator(".sd-shown").inner_text() == "0 of 0 shown"
