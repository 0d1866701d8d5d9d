import csv

import pytest
import spacy
import srsly

from spacy_discourse.annotation.senses import PDTB3
from spacy_discourse.lexicon import Lexicon
from spacy_discourse.lexicon.connective_forms import GAP, MAX_PAIRINGS

BUNDLED = Lexicon.bundled()
REASON = "Contingency.Cause.Reason"


def found(text, lexicon=BUNDLED):
    words = text.split()
    return [
        (" ".join(words[i] for i in numbers), head)
        for numbers, head in lexicon.match(words, [(0, len(words))])
    ]


def seen(text, head=None, sense=REASON):
    return tuple(tuple(piece.split()) for piece in text.split(GAP)), head, (sense,)


def test_every_entry_has_pdtb3_senses_and_forms_of_its_own():
    forms = [form for entry in BUNDLED.entries.values() for form in entry.forms]
    assert len(forms) == len(set(forms))
    for entry in BUNDLED.entries.values():
        assert entry.senses and set(entry.senses) <= set(PDTB3), entry
        assert entry.forms and all((GAP in form) == (entry.category == "paired") for form in entry.forms)


def test_every_form_is_found_among_spacy_tokens():
    tokenizer = spacy.blank("en").tokenizer
    for entry in BUNDLED.entries.values():
        for form in entry.forms:
            text = " ".join(token.text for token in tokenizer(f"cats {form.replace('...', 'dogs')} mice"))
            assert (form.replace(GAP, " "), entry.head) in found(text)


def test_every_pdtb2_head_is_a_form(shared):
    (path,) = (shared / "formats/conll16").glob("*head*")
    with path.open(encoding="utf-8") as file:
        heads = {row["head"] for row in csv.DictReader(file, delimiter="\t")}
    assert heads <= {form.replace(GAP, " ") for entry in BUNDLED.entries.values() for form in entry.forms}


def test_matches_overlap_and_are_sorted():
    assert found("we left as soon as it rained") == [
        ("as", "as"),
        ("as soon as", "as soon as"),
        ("soon as", "as soon as"),
        ("as", "as"),
    ]


def test_no_match_crosses_a_sentence():
    words = ["if", "it", "rains", "for", "example", "then", "stay"]
    assert [head for _, head in BUNDLED.match(words, [(0, 4), (4, 7)])] == ["if", "for", "then"]
    assert ((0, 5), "if then") in BUNDLED.match(words, [(0, 7)])


def test_pairings_are_bounded():
    pairs = [head for _, head in found("if x then y " * 750) if head == "if then"]
    assert 750 <= len(pairs) <= 750 * MAX_PAIRINGS


@pytest.mark.parametrize(
    "text, head",
    [
        ("two days after", "after"),
        ("in large part because", "because"),
        ("just as soon as", "as soon as"),
        ("largely as a result", "as a result"),
        ("later on", "later"),
        ("not only but also", "not only but"),
        ("'cuz", "because"),
        ("them", None),
        ("", None),
    ],
)
def test_head_of(text, head):
    assert BUNDLED.head_of(text.split()) == head


def test_growing_counts_heads_and_leaves_the_original_alone():
    grown = BUNDLED.grown([seen("because"), seen("'cuz", "‘cuz")])
    assert (grown.entries["because"].count, BUNDLED.entries["because"].count) == (2, 0)
    assert grown.entries.keys() == BUNDLED.entries.keys()


def test_modifiers_are_matched_only_where_the_corpus_has_them():
    text = "she left 14 weeks after he came"
    assert found(text) == [("after", "after")]
    assert ("14 weeks after", "after") in found(text, BUNDLED.grown([seen("two days after")]))


def test_new_heads_and_invented_senses():
    grown = BUNDLED.grown([seen("zorply", sense="Mood.Glee"), seen("because", sense="Mood.Gloom")])
    assert grown.entries["zorply"].senses == ("Mood.Glee",)
    assert grown.entries["because"].senses == ("Mood.Gloom", REASON)
    assert found("zorply it sank", grown) == [("zorply", "zorply")]


def test_the_corpus_decides_the_head_of_a_form():
    assert ("even if", "if") in found("even if it sank", BUNDLED.grown([seen("even if", "if")]))


def test_a_common_word_needs_several_sightings():
    assert not found("them . that", BUNDLED.grown([seen("them"), seen("."), seen("that")]))
    assert found("that", BUNDLED.grown([seen("that")] * 3)) == [("that", "that")]


def test_one_odd_label_does_not_displace_the_first_sense():
    usual = seen("because")
    odd = seen("because", sense="Comparison.Contrast")
    elsewhere = seen("since")
    assert BUNDLED.grown([odd, elsewhere]).entries["because"].senses[0] == REASON
    displaced = BUNDLED.grown([usual, odd, odd, odd]).entries["because"]
    assert (displaced.senses[0], displaced.swappable) == ("Comparison.Contrast", False)


def test_round_trip_and_newer_version():
    grown = BUNDLED.grown([seen("two days after"), seen("hither ... thither")])
    record = srsly.json_loads(srsly.json_dumps(grown.to_dict()))
    assert Lexicon.from_dict(record).entries == grown.entries
    with pytest.raises(ValueError, match="Upgrade"):
        Lexicon.from_dict({**record, "version": 2})
