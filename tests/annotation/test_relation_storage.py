import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from gold_examples import ENGLISH, TEXT, example_doc, example_relations, piece, records, wording
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_discourse.annotation import TYPES, Extent, Relation, has_relations
from spacy_discourse.formats import read_corpus

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def doc():
    return example_doc()


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(Vocab()))


COPIES = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "docbin": through_docbin,
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
}


def test_relations_are_ordered_by_connective_or_arg2(doc):
    expected = example_relations(doc)
    doc._.discourse_relations = reversed(expected)
    assert doc._.discourse_relations == expected


def test_the_order_of_assignment_does_not_settle_ties(doc):
    explicit = doc._.discourse_relations[0]
    implicit = Relation("Implicit", arg1=explicit.arg1, arg2=explicit.connective)
    for relations in ([explicit, implicit], [implicit, explicit]):
        doc._.discourse_relations = relations
        assert doc._.discourse_relations == (explicit, implicit)


def test_connectives_are_copied_to_a_span_group(doc):
    assert [(span.text, span.label_) for span in doc.spans["connectives"]] == [
        ("because", "Contingency.Cause.Reason"),
        ("If", "Contingency.Condition.Arg2-as-cond"),
        ("then", "Contingency.Condition.Arg2-as-cond"),
    ]


def test_reassigning_replaces_everything(doc):
    doc.user_data["id"] = "kept"
    last = doc._.discourse_relations[-1]
    doc._.discourse_relations = (r for r in doc._.discourse_relations if r.type == "Hypophora")
    assert (doc._.discourse_relations, list(doc.spans["connectives"])) == ((last,), [])
    assert doc.user_data["id"] == "kept"


@pytest.mark.parametrize("text", ["", "Nothing here."])
def test_no_relations_differs_from_no_annotation(text):
    doc = ENGLISH(text)
    assert doc._.discourse_relations == doc[:]._.discourse_relations == () and not has_relations(doc)
    doc._.discourse_relations = []
    assert doc._.discourse_relations == () and has_relations(through_docbin(doc))


def test_a_refused_assignment_loses_nothing(doc):
    before, first = records(doc), doc._.discourse_relations[0]
    foreign = Relation("EntRel", arg1=doc[:1], arg2=ENGLISH("Other words")[:1])
    for value, message in [
        (first, "takes a list"),
        (None, "takes a list"),
        ([first, first.to_dict()], "from_dict"),
        ([first, Relation("EntRel")], "no place in the text"),
        ([first, foreign], "another Doc"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            doc._.discourse_relations = value
    assert records(doc) == before


def test_relations_move_to_a_doc_with_the_same_text(doc):
    other = ENGLISH(TEXT)
    other._.discourse_relations = doc._.discourse_relations
    assert records(other) == records(doc)
    assert all(relation.arg2.span.doc is other for relation in other._.discourse_relations)


def test_a_span_has_the_relations_wholly_within_it(doc):
    because, so, condition, _ = doc._.discourse_relations
    assert [sentence._.discourse_relations for sentence in doc.sents] == [
        (because,),
        (),
        (condition,),
        (),
        (),
    ]
    assert doc[: so.arg2.span.end]._.discourse_relations == (because, so)
    assert doc[: so.arg2.span.end - 1]._.discourse_relations == (because,)
    with pytest.raises(AttributeError, match="Assign to doc"):
        doc[:3]._.discourse_relations = []


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_relations_survive_copying(doc, copy):
    copied = copy(doc)
    assert records(copied) == records(doc) and copied._.discourse_relations == doc._.discourse_relations
    assert [span.label_ for span in copied.spans["connectives"]] == [
        s.label_ for s in doc.spans["connectives"]
    ]


def test_a_docbin_opens_in_a_process_that_imports_only_spacy(doc, tmp_path):
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    script = (
        "import json, sys, spacy\n"
        "[doc] = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank('en').vocab)\n"
        "print(json.dumps([relation.to_dict() for relation in doc._.discourse_relations]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "docs.spacy"], cwd=tmp_path)
    assert json.loads(printed) == records(doc)


@pytest.mark.filterwarnings("error")
def test_joining_docs_moves_their_relations(doc):
    empty = ENGLISH("")
    empty._.discourse_relations = []
    joined = Doc.from_docs([ENGLISH("A preface"), doc, empty, example_doc()])
    assert wording(joined._.discourse_relations) == 2 * wording(doc._.discourse_relations)


def test_a_slice_keeps_only_its_own_relations(doc):
    span = piece(doc, "Regulars went elsewhere. If the part comes, then we will reopen.")
    sliced = span.as_doc(copy_user_data=True)
    assert wording(sliced._.discourse_relations) == wording(doc._.discourse_relations[2:3])


def test_relations_outside_a_slice_do_not_land_on_other_text(doc):
    first = next(doc.sents).as_doc(copy_user_data=True)
    joined = Doc.from_docs([first, ENGLISH("Unrelated words follow. " * 10)])
    assert wording(joined._.discourse_relations) == wording(doc._.discourse_relations[:1])


def test_relations_survive_merging_and_splitting(doc):
    before, held = records(doc), doc._.discourse_relations[0]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(piece(doc, "The café"))
        retokenizer.merge(piece(doc, "because the"))
        retokenizer.merge(piece(doc, "If the part comes, then"))
    token = piece(doc, "elsewhere")[0]
    with doc.retokenize() as retokenizer:
        retokenizer.split(token, ["else", "where"], heads=[(token, 1), (token, 1)])
    assert records(doc) == before
    assert [token.text for token in held.arg1] == ["The café", "closed"]
    assert (held.connective.text, held.connective.span.text) == ("because", "because the")
    assert [token.text for token in doc._.discourse_relations[1].arg2][-2:] == ["else", "where"]
    assert len(doc._.discourse_relations[2].connective) == 1


def test_a_newer_format_is_refused(doc):
    doc.user_data = dict.fromkeys(doc.user_data, (2, "another layout", None))
    for holder in (doc, doc[:]):
        with pytest.raises(ValueError, match="format version 2.*pip install -U"):
            holder._.get("discourse_relations")


@pytest.mark.parametrize(("name", "format"), [("version1.spacy", "docbin"), ("version1.jsonl", "jsonl")])
def test_files_of_format_version_1_still_open(doc, name, format):
    [stored] = read_corpus(FIXTURES / name, format)
    assert (stored.text, records(stored)) == (TEXT, records(doc))
    assert (stored.user_data["id"], stored.user_data["meta"]) == ("cafe", {"genre": "notice"})


RANGES = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 4)), max_size=3)
SHAPES = st.lists(st.tuples(st.sampled_from(TYPES), RANGES, RANGES, RANGES.filter(bool)), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(SHAPES, st.integers(0, 15), st.integers(16, 35))
def test_any_relations_are_stored_and_sliced_exactly(shapes, start, end):
    doc = ENGLISH(TEXT)
    relations = []
    for type, *ranges in shapes:
        connective, arg1, arg2 = (Extent(*(doc[at : at + n] for at, n in pieces)) for pieces in ranges)
        relations.append(Relation(type, connective=connective, arg1=arg1, arg2=arg2))
    doc._.discourse_relations = relations
    stored = through_docbin(doc)._.discourse_relations
    assert sorted(map(hash, stored)) == sorted(map(hash, relations))
    inside = tuple(r for r in stored if all(start <= t.i < end for t in (*r.connective, *r.arg1, *r.arg2)))
    assert doc[start:end]._.discourse_relations == inside
    assert wording(doc[start:end].as_doc(copy_user_data=True)._.discourse_relations) == wording(inside)
