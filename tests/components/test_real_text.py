"""Text as people really type and save it."""

import textwrap

import pytest
from spacy.tokens import Doc

import spacy_discourse


def gist(doc):
    """The relations without their offsets, spacing or kind of quotes."""

    def letters(extent):
        assert " ".join(doc.text[start:end] for start, end in extent.offsets) == extent.text
        return "".join(filter(str.isalnum, extent.text))

    return [
        (r.type, r.sense, r.score, *map(letters, (r.connective, r.arg1, r.arg2)))
        for r in doc._.discourse_relations
    ]


def wrapped(text):
    return "\n\n".join(textwrap.fill(paragraph, 37) for paragraph in text.split("\n\n"))


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "wrapped": wrapped,
    "wrapped with crlf": lambda text: wrapped(text).replace("\n", "\r\n"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace('"We', "“We").replace('"', "”").replace("'", "’"),
    "padded": lambda text: f"\n\n \t{text}  \n\n",
    "spaces on blank lines": lambda text: text.replace("\n\n", " \n \n\n"),
    "emphasis": lambda text: text.replace("ferry", "**ferry**").replace("only shop", "_only shop_"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_layout_does_not_change_the_relations(nlp, story, variant):
    text = VARIANTS[variant](story)
    doc = nlp(text)
    assert doc.text == text != story
    assert gist(doc) == gist(nlp(story)) != []
    assert len(doc.spans["paragraphs"]) == 3


def test_one_paragraph_a_line(nlp, story):
    doc = spacy_discourse.load(paragraphs="newline")(story.replace("\n\n", "\n"))
    assert gist(doc) == gist(nlp(story))


def test_a_doc_of_words_keeps_its_paragraphs(nlp, story):
    parsed = nlp(story)
    words = [[token.text for token in paragraph] for paragraph in parsed.spans["paragraphs"]]
    doc = Doc(nlp.vocab, words=sum(words, []))
    edges = [sum(map(len, words[:n])) for n in range(4)]
    doc.spans["paragraphs"] = [doc[start:end] for start, end in zip(edges, edges[1:], strict=False)]
    assert gist(nlp(doc)) == gist(parsed)


def test_sentences_and_tags_of_an_earlier_component_are_kept(en_core_web_sm, story):
    def syntax(doc):
        return [(token.is_sent_start, token.tag_, token.head.i) for token in doc]

    before = syntax(en_core_web_sm(story))
    for name in ("discourse_connective", "connective_sense", "discourse_args", "implicit_relations"):
        en_core_web_sm.add_pipe(name)
    doc = en_core_web_sm(story)
    assert syntax(doc) == before
    assert doc._.discourse_relations[0].arg2.text == "the wind was too strong"


def test_markdown_headings_and_list_items_end_sentences_and_stay_out_of_arguments(nlp):
    doc = nlp(
        "# Before you start\nRead this page.\n\n"
        "- Restart the [server](https://example.org/a) if it stops\n- Call us when you are done\n"
    )
    assert [sentence.text.strip()[:9] for sentence in doc.sents] == [
        "# Before ",
        "Read this",
        "- Restart",
        "- Call us",
    ]
    found = {r.connective.text: (r.arg1.text, r.arg2.text) for r in doc._.discourse_relations}
    assert found["when"] == ("Call us", "you are done")
    assert found["if"] == ("Restart the [server](https://example.org/a)", "it stops")


def test_lower_cased_text_is_still_split_and_parsed(nlp, story):
    assert [s.text for s in nlp(story.lower()).sents] == [s.text.lower() for s in nlp(story).sents]
    assert nlp(story.lower())._.discourse_relations[0].arg2.text == "the wind was too strong"


ODD_TEXTS = {
    "empty": "",
    "whitespace": " \n\n\t ",
    "trailing whitespace": "It broke because it fell. \n ",
    "emoji": "🎉🎉 We won 🏆 because 👩‍👩‍👧 cheered!",
    "german": "Das Spiel fiel aus, weil der Platz überflutet war.",
    "chinese": "比赛取消了，因为场地被水淹了。",
    "one long sentence": ("the dog barked" + " at the door of the barn" * 6 + " because ") * 75,
    "one long word": "a" * 20_000,
    "punctuation": "... !!! ??? --- ***",
    "a connective alone": "However",
    "special tokens": "[SEP] but [CLS] </s> so <mask> \x00 \ufeff",
}


@pytest.mark.parametrize("preset", ["nlp", "classic"])
@pytest.mark.parametrize("name", ODD_TEXTS)
def test_odd_text_gives_a_result(request, preset, name):
    doc = request.getfixturevalue(preset)(ODD_TEXTS[name])
    assert doc.text == ODD_TEXTS[name]
    assert all(relation.connective or relation.arg2 for relation in doc._.discourse_relations)
    assert Doc(doc.vocab).from_bytes(doc.to_bytes())._.discourse_relations == doc._.discourse_relations
