import json

import pytest
import small_corpora as corpora
from hypothesis import given, settings
from hypothesis import strategies as st
from small_corpora import CORPORA, ENGLISH, REASON, RELATIONS, TEXT, gold_doc, in_words, read
from spacy.tokens import Doc

from spacy_discourse import Extent, Relation, convert, write_corpus
from spacy_discourse.annotation import TYPES
from spacy_discourse.annotation.senses import PDTB2, PDTB3, SENSELESS
from spacy_discourse.formats import READ_FORMATS, WRITE_FORMATS

WORDS = [
    "so",
    "if",
    "then",
    "rain",
    "Zoë",
    "e\u0301",
    "🥖",
    "👩‍🔬",
    "雨",
    ".",
    "(",
    '"',
    "|",
    "#",
    "\\n",
    "a_b",
]
GAPS = [" ", " ", " ", "", "  ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u2028", "\x85"]

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)


@st.composite
def annotated_docs(draw, whole_words=False):
    """Relations of every type that overlap and nest freely, in pieces that may cut through words."""
    pairs = draw(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), min_size=2, max_size=14))
    doc = ENGLISH(draw(st.sampled_from(["", "\ufeff\n", "\n ", ".START\n\n"])) + "".join(map("".join, pairs)))
    if draw(st.booleans()):
        doc = ENGLISH.create_pipe("sentencizer")(doc)
    words = [token for token in doc if not token.is_space]
    starts, ends = (
        ([token.idx for token in words], [token.idx + len(token) for token in words])
        if whole_words
        else (
            [i + after for token in words for i in range(token.idx, token.idx + len(token))]
            for after in (0, 1)
        )
    )
    pieces = st.lists(st.integers(0, len(starts) - 1), min_size=2, max_size=2).map(sorted)
    extents = st.lists(pieces, min_size=1, max_size=3).map(
        lambda drawn: Extent.from_offsets(doc, [(starts[first], ends[last]) for first, last in drawn])
    )
    senses = st.lists(st.sampled_from([*PDTB3, *PDTB2, "Baking.Proof"]), min_size=1, max_size=3)
    doc._.discourse_relations = [
        Relation(
            type,
            connective=draw(extents) if type in ("Explicit", "AltLex", "AltLexC") else None,
            arg1=draw(extents),
            arg2=draw(extents),
            senses=() if type in SENSELESS else draw(senses),
            implied_connective=draw(st.sampled_from([None, "in fact"])) if type == "Implicit" else None,
        )
        for type in draw(st.lists(st.sampled_from(TYPES), max_size=4))
    ]
    return doc


def round_trip(docs, format, folder):
    report = write_corpus(docs, format, folder / "out")
    return read(folder / "out", format)[0], report


@pytest.mark.parametrize("format", ["jsonl", "docbin", "pdtb3", "conll"])
@seeded
@given(doc=annotated_docs())
def test_any_relations_are_read_back(format, doc, tmp_path_factory):
    [back], _ = round_trip([doc], format, tmp_path_factory.mktemp(format))
    before, after = doc._.discourse_relations, back._.discourse_relations
    assert (back.text, after) == (doc.text, before)
    assert [r.implied_connective for r in after] == [r.implied_connective for r in before]


@seeded
@given(doc=annotated_docs(whole_words=True))
def test_disrpt_reads_back_or_counts_each_relation(doc, tmp_path_factory):
    [back], report = round_trip([doc], "disrpt", tmp_path_factory.mktemp("disrpt"))
    lost = [r for r in doc._.discourse_relations if r not in back._.discourse_relations]
    counted = sum(n for what, n in report.counts.items() if "relations" in what.lower())
    assert back.text == doc.text
    assert len(lost) <= counted <= len(doc._.discourse_relations)


@pytest.mark.parametrize("target", WRITE_FORMATS)
@pytest.mark.parametrize("source", READ_FORMATS)
def test_every_format_converts_to_every_other(source, target, tmp_path):
    report = convert(CORPORA[source](tmp_path / "in"), source, target, tmp_path / "out")
    [doc], _ = read(tmp_path / "out", target)
    assert (doc.text, in_words(doc)) == (TEXT, RELATIONS)
    assert (report.documents, report.relations) == (1, 3)


@pytest.fixture
def rich_doc(tmp_path):
    [doc], _ = read(corpora.gum(tmp_path / "gum"), "gum")
    doc.user_data["meta"]["baker"] = "Zoë"
    because, condition, implicit = doc._.discourse_relations
    doc._.discourse_relations = [
        because.replace(score=0.123456789012, sense_scores={REASON: 0.5}, connective_head="cos"),
        condition,
        implicit.replace(implied_connective="and", senses=PDTB3[:5]),
        Relation("EntRel", arg1=doc[:2], arg2=doc[7:9]),
        Relation("AltLex", connective=doc[9:10], arg1=doc[:2], arg2=doc[7:11], senses=REASON),
    ]
    return doc


@pytest.mark.parametrize(
    ("format", "losses"),
    [
        ("docbin", {}),
        ("jsonl", {"tags": 1, "trees": 1, "span groups": 1}),
        ("conll", {"metadata": 1, "span groups": 1, "scores": 1, "heads": 1, "shared task's 15": 2}),
        (
            "pdtb3",
            {"sentence": 1, "tags": 1, "trees": 1, "metadata": 1, "span groups": 1, "scores": 1, "fourth": 1},
        ),
        (
            "disrpt",
            {"trees": 1, "metadata": 1, "span groups": 1, "scores": 1, "heads": 1}
            | {"Implied": 1, "EntRel": 1, "AltLex": 1},
        ),
    ],
)
def test_what_a_format_cannot_hold_is_counted(rich_doc, format, losses, tmp_path):
    counts = write_corpus([rich_doc], format, tmp_path / "out").counts
    named = {next((word for word in losses if word in what), what): n for what, n in counts.items()}
    assert named == losses


@pytest.mark.parametrize("format", ["jsonl", "docbin"])
def test_our_own_formats_keep_every_field(rich_doc, format, tmp_path):
    [back], _ = round_trip([rich_doc], format, tmp_path)
    records = [[r.to_dict() for r in doc._.discourse_relations] for doc in (back, rich_doc)]
    assert records[0] == records[1]
    assert back.user_data["meta"] == {"genre": "whow", "baker": "Zoë"}
    assert [s.text for s in back.sents] == [s.text for s in rich_doc.sents]


@pytest.mark.parametrize("format", ["pdtb3", "conll", "disrpt"])
def test_any_ids_become_safe_names_and_no_document_is_lost(format, tmp_path):
    ids = ["a", "A", "a", "../up", "x/y.txt", "a.txt", None, 7, "", "b.pipe", "README", "é" * 300]
    docs = [gold_doc() for _ in ids]
    for doc, id in zip(docs, ids, strict=True):
        doc.user_data["id"] = id
    back, report = round_trip(docs, format, tmp_path)
    assert [in_words(doc) for doc in back] == [RELATIONS] * len(ids)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert report.counts["Documents renamed, for a safe and unique file name"] == 7


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_documents_without_text_or_relations_survive(format, tmp_path):
    docs = [Doc(ENGLISH.vocab), ENGLISH("Nothing here"), gold_doc()]
    back, report = round_trip(docs, format, tmp_path)
    dropped = report.counts["Documents without words left out"]
    assert [doc.text for doc in back] == [doc.text for doc in docs[dropped:]]
    assert dropped == (format == "disrpt")


def test_a_label_cannot_break_a_pipe_row(tmp_path):
    doc = gold_doc()
    doc._.discourse_relations = [doc._.discourse_relations[0].replace(senses="either|or\nboth")]
    [back], report = round_trip([doc], "pdtb3", tmp_path)
    assert back._.discourse_relations[0].sense == "either or both"
    assert report.notes() == ["Relations with a | or a line break in a label, written as a space: 1"]


def test_a_token_cannot_break_a_disrpt_row(tmp_path):
    [back], report = round_trip([Doc(ENGLISH.vocab, words=["New\nYork", "slept"])], "disrpt", tmp_path)
    assert back.text == "New York slept "
    assert report.counts["Tokens whose line breaks or outer spaces were changed"] == 1


def test_conll_tokens_are_numbered_as_in_the_task(tmp_path):
    convert(corpora.conll(tmp_path / "in", ".START \n\n" + TEXT), "conll", "conll", tmp_path / "out")
    condition = json.loads((tmp_path / "out/relations.json").read_text().splitlines()[1])
    assert condition["Connective"]["TokenList"] == [[61, 63, 12, 1, 0], [74, 78, 16, 1, 4]]
    sentences = json.loads((tmp_path / "out/parses.json").read_text())["loaf"]["sentences"]
    assert sentences[2]["parsetree"] == "( (S (NP (PRP It)) (VP (VBD was) (ADJP (JJ warm))) (. .)) )\n"
    assert sentences[1]["words"][6][1]["Linkers"] == ["arg1_2", "arg1_3"]
