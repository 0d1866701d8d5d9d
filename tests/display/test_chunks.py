import re
import zlib
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_docs import english, ferry, relate

from spacy_discourse import chunks
from spacy_discourse.annotation import Relation

LENGTHS = {
    "characters": len,
    "words and two special tokens": lambda text: len(text.split()) * 4 + 2,
    "distinct words": lambda text: 6 * len(set(text.split())),
}


def texts(spans):
    return [span.text for span in spans]


def assert_covers(doc, spans, limit, length=len):
    assert [token.i for span in spans for token in span] == list(range(len(doc)))
    assert all(len(span) and length(span.text) <= limit for span in spans)


@st.composite
def documents(draw):
    sentence = st.lists(st.sampled_from(["a", "cat", "slept", "there"]), min_size=1, max_size=3)
    parts = draw(st.lists(st.tuples(sentence, st.sampled_from([" ", " ", "\n\n"])), min_size=1, max_size=6))
    doc = english("".join(f"{' '.join(words)}!{gap}" for words, gap in parts).strip())
    words = st.sampled_from([token.i for token in doc if token.is_alpha])
    pairs = draw(st.lists(st.tuples(words, words), max_size=8))
    doc._.discourse_relations = [
        Relation("Implicit", arg1=doc[a : a + 1], arg2=doc[b : b + 1]) for a, b in pairs
    ]
    return doc


def harm(doc, spans):
    kept = sum(len(span._.discourse_relations) for span in spans)
    paragraphs = [match.span() for match in re.finditer(r"[^\n]+", doc.text)]
    whole = sum(span.start_char <= a and b <= span.end_char for span in spans for a, b in paragraphs)
    return len(doc._.discourse_relations) - kept, len(paragraphs) - whole, len(spans)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(documents(), st.integers(18, 60), st.sampled_from(sorted(LENGTHS)))
def test_no_way_to_cut_between_sentences_does_less_harm(doc, limit, name):
    length = LENGTHS[name]
    places = [token.i + 1 for token in doc[:-1] if token.text == "!" or token.is_space]
    ways = (
        [doc[a:b] for a, b in pairwise([0, *cuts, len(doc)])]
        for count in range(len(places) + 1)
        for cuts in combinations(places, count)
    )
    least = min(harm(doc, way) for way in ways if all(length(span.text) <= limit for span in way))
    spans = chunks(doc, limit, length)
    assert_covers(doc, spans, limit, length)
    assert harm(doc, spans) == least


@settings(derandomize=True, deadline=None, max_examples=100)
@given(documents(), st.integers(12, 50))
def test_the_limit_holds_when_more_text_can_count_as_less(doc, limit):
    def erratic(text):
        return len(text) // 2 + zlib.crc32(text.encode()) % (2 * len(text))

    assert_covers(doc, chunks(doc, limit, erratic), limit, erratic)


def test_a_relation_outweighs_a_paragraph():
    doc = english("Ann left. Bo came.\n\nSo Cy sang. Di slept.")
    doc._.discourse_relations = []
    assert texts(chunks(doc, 32)) == ["Ann left. Bo came.\n\n", "So Cy sang. Di slept."]
    doc._.discourse_relations = [relate(doc, "Explicit", "So", "Bo came", "Cy sang")]
    assert texts(chunks(doc, 32)) == ["Ann left. Bo came.\n\nSo Cy sang.", "Di slept."]


def test_only_a_sentence_that_is_too_long_is_cut_inside_and_then_between_words():
    doc = english("It rained all day, and we didn't go because Al was ill. We read.")
    doc._.discourse_relations = [relate(doc, "Explicit", "because", "we didn't go", "Al was ill")]
    assert texts(chunks(doc, 35)) == [
        "It rained all day, and",
        "we didn't go because Al was ill.",
        "We read.",
    ]
    assert "didn't" in texts(chunks(doc, 8))


def test_a_word_that_is_too_long_is_cut_between_its_tokens():
    doc = english("north-north-west")
    doc._.discourse_relations = []
    assert texts(chunks(doc, 6)) == ["north-", "north-", "west"]


def test_a_doc_that_fits_is_one_chunk_and_an_empty_one_is_none():
    doc = ferry()
    assert texts(chunks(doc, len(doc.text))) == [doc.text]
    assert chunks(english(""), 5) == []


@pytest.mark.parametrize("limit, message", [(6, "'because' at character 25"), (0, "above 0")])
def test_a_limit_that_cannot_be_met_is_refused(limit, message):
    with pytest.raises(ValueError, match=message):
        chunks(ferry(), limit)


def test_a_doc_that_was_never_parsed_draws_a_warning():
    with pytest.warns(UserWarning, match="never given discourse relations"):
        chunks(english("No relations here."), 50)


@pytest.mark.parametrize("limit", [200, 20_000])
@pytest.mark.parametrize("end", [".", ","])
def test_the_text_that_is_measured_grows_with_the_doc_and_not_with_the_limit(limit, end):
    doc = english(f"The tide came in and the boats rose{end} " * 2000)
    doc._.discourse_relations = [
        Relation("Implicit", arg1=doc[i : i + 8], arg2=doc[i + 9 : i + 17])
        for i in range(0, len(doc) - 17, 27)
    ]
    measured = []
    spans = chunks(doc, limit, lambda text: measured.append(len(text)) or len(text))
    assert_covers(doc, spans, limit)
    assert sum(measured) < 60 * len(doc.text)
