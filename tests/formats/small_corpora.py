"""One small document laid out in each format without our writers, and what reading it must give."""

import json
import re

from spacy.lang.en import English
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_discourse import Relation, read_corpus
from spacy_discourse.cli import app
from spacy_discourse.formats import Report

ENGLISH = English()

NAME = "loaf"
TEXT = "Zoë baked a café loaf 🥖 because the shop had shut.\n\nIf it rises, then we eat it. It was warm."
TREES = [
    "( (S (NP-SBJ (NNP Zoë)) (VP (VBD baked) (NP (DT a) (NN café) (NN loaf) (SYM 🥖)) (SBAR-PRP (IN because)"
    " (S (NP-SBJ (DT the) (NN shop)) (VP (VBD had) (VP (VBN shut)))))) (. .)) )",
    "( (S (SBAR-ADV (IN If) (S (NP-SBJ (PRP it)) (VP (VBZ rises)))) (, ,) (ADVP (RB then)) (NP-SBJ (PRP we))"
    " (VP (VBP eat) (NP (PRP it))) (. .)) )",
    "( (S (NP-SBJ (PRP It)) (VP (VBD was) (ADJP-PRD (JJ warm))) (. .)) )",
]
SENTENCES = [re.findall(r"\((\S+) ([^()]+)\)", tree) for tree in TREES]  # (tag, word)
WORDS = [word for sentence in SENTENCES for _, word in sentence]

REASON, CONDITION = "Contingency.Cause.Reason", "Contingency.Condition.Arg2-as-cond"
CONJUNCTION, CONTRAST = "Expansion.Conjunction", "Comparison.Contrast"

# Type, the connective's pieces, Arg1, Arg2, senses.
RELATIONS = [
    ("Explicit", ("because",), "Zoë baked a café loaf 🥖", "the shop had shut", (REASON,)),
    ("Explicit", ("If", "then"), "we eat it", "it rises", (CONDITION,)),
    ("Implicit", (), "we eat it", "It was warm", (CONJUNCTION, CONTRAST)),
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def read(path, format, *, skip_invalid=False, **options):
    report = Report(skip_invalid=skip_invalid)
    return list(read_corpus(path, format, report=report, **options)), report


def in_words(doc):
    """A Doc's relations in the form of RELATIONS, cut from its text by their offsets."""

    def pieces(extent):
        return tuple(doc.text[start:end] for start, end in extent.offsets)

    return [
        (r.type, pieces(r.connective), "…".join(pieces(r.arg1)), "…".join(pieces(r.arg2)), r.senses)
        for r in doc._.discourse_relations
    ]


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    return save(path, text.replace(old, new, 1))


def offsets(text, *pieces):
    return [[text.index(piece), text.index(piece) + len(piece)] for piece in pieces if piece]


def spans(text, *pieces):
    return ";".join(f"{start}..{end}" for start, end in offsets(text, *pieces))


def pipe_row(width, cells):
    return "|".join(cells.get(column, "") for column in range(width)) + "\n"


def pdtb3_row(text, type, connective, arg1, arg2, senses=(), width=34, others=None):
    cells = {0: type, 1: spans(text, *connective), 14: spans(text, arg1), 20: spans(text, arg2)}
    return pipe_row(width, cells | dict(zip((8, 9), senses, strict=False)) | (others or {}))


def pdtb3(folder, text=TEXT, width=34, name=NAME):
    save(folder / "raw" / name, text)
    save(folder / "gold" / name, "".join(pdtb3_row(text, *relation, width=width) for relation in RELATIONS))
    return folder


def pdtb2(folder, text=TEXT, name=NAME):
    rows = (
        {0: type, 1: "00", 2: "01", 3: spans(text, *connective), 22: spans(text, arg1), 32: spans(text, arg2)}
        | ({8: " ".join(connective)} if connective else {9: "and"})
        | dict(zip((11, 12), senses, strict=False))
        for type, connective, arg1, arg2, senses in RELATIONS
    )
    save(folder / "raw" / name, text)
    save(folder / "pipes" / f"{name}.pipe", "".join(pipe_row(48, row) for row in rows))
    return folder


def word_offsets(text):
    position = 0
    for word in WORDS:
        start = text.index(word, position)
        position = start + len(word)
        yield start, position


def word_numbers(text, *pieces):
    places = list(enumerate(word_offsets(text)))
    return [n for first, last in offsets(text, *pieces) for n, (start, _) in places if first <= start < last]


def conll(folder, text=TEXT, name=NAME):
    places = word_offsets(text)

    def word(tag, form):
        start, end = next(places)
        return [form, {"CharacterOffsetBegin": start, "CharacterOffsetEnd": end, "PartOfSpeech": tag}]

    def part(*pieces):
        tokens = [[0, 0, number, 0, 0] for number in word_numbers(text, *pieces)]
        return {"CharacterSpanList": offsets(text, *pieces), "RawText": " ".join(pieces), "TokenList": tokens}

    sentences = [
        {"parsetree": tree + "\n", "words": [word(*tagged) for tagged in sentence]}
        for tree, sentence in zip(TREES, SENTENCES, strict=True)
    ]
    records = [
        {"DocID": name, "ID": number, "Type": type, "Sense": senses}
        | {"Connective": part(*connective), "Arg1": part(arg1), "Arg2": part(arg2)}
        for number, (type, connective, arg1, arg2, senses) in enumerate(RELATIONS, 71)
    ]
    save(folder / "raw" / name, text)
    save(folder / "parses.json", json.dumps({name: {"sentences": sentences}}))
    save(folder / "relations.json", json_lines(records))
    save(folder / "relations-no-senses.json", json_lines(r | {"Type": "", "Sense": []} for r in records))
    return folder


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def conllu(name, misc):
    """`misc` has what the last column says of some words."""
    lines = [f"# newdoc id = {name}"]
    for number, sentence in enumerate(SENTENCES):
        lines += ["# newpar"] * (number < 2)
        for position, (tag, word) in enumerate(sentence, 1):
            joined = position < len(sentence) and sentence[position][1] in ",."
            last = "|".join(filter(None, [misc.get(word), joined and "SpaceAfter=No"])) or "_"
            lines.append("\t".join([str(position), word, "_", "_", tag, *"____", last]))
        lines.append("")
    return "\n".join(lines) + "\n"


def disrpt(folder):
    def unit(*pieces):
        return ",".join(str(number + 1) for number in sorted(word_numbers(TEXT, *pieces)))

    rows = [
        ("doc", "unit1_toks", "unit2_toks", "dir", "rel_type", "orig_label"),
        (NAME, "1-6", "7-11", "1<2", "explicit", REASON.lower()),
        (NAME, unit("If it rises", "then"), unit("we eat it"), "1<2", "explicit", CONDITION.lower()),
        (NAME, unit("we eat it"), unit("It was warm"), "1<2", "implicit", CONJUNCTION.lower()),
        (NAME, unit("we eat it"), unit("It was warm"), "1<2", "implicit", CONTRAST.lower()),
    ]
    save(folder / "dev.rels", "".join("\t".join(row) + "\n" for row in rows))
    save(folder / "dev.conllu", conllu(NAME, dict.fromkeys(("because", "If", "then"), "Conn=B-conn")))
    return folder


def gum(folder, name="GUM_whow_loaf"):
    tokenized = " ".join(WORDS)
    rows = (
        pdtb3_row(tokenized, *relation, [sense], others={32: f"GDTB::{name}"})
        for *relation, senses in RELATIONS
        for sense in senses
    )
    units = {"Zoë": "Discourse=ROOT:1:0", "because": "Discourse=causal-cause:2->1:0"}
    save(folder / f"dep/{name}.conllu", conllu(name, units))
    save(folder / f"const/{name}.ptb", "\n\n".join(TREES))
    save(folder / f"rst/gdtb/pdtb/raw/00/{name}", tokenized)
    save(folder / f"rst/gdtb/pdtb/gold/00/{name}", "".join(rows))
    return folder


def record(text=TEXT):
    relations = [
        {"type": type, "senses": senses, "connective": {"offsets": offsets(text, *connective)}}
        | {"arg1": {"offsets": offsets(text, arg1)}, "arg2": {"offsets": offsets(text, arg2)}}
        for type, connective, arg1, arg2, senses in RELATIONS
    ]
    return {"id": NAME, "text": text, "relations": relations}


def jsonl(folder, text=TEXT):
    return save(folder / "corpus.jsonl", json_lines([record(text)]))


def gold_doc():
    doc = ENGLISH(TEXT)
    doc.user_data["id"] = NAME
    doc._.discourse_relations = [Relation.from_dict(doc, relation) for relation in record()["relations"]]
    return doc


def docbin(folder):
    folder.mkdir(parents=True, exist_ok=True)
    DocBin(docs=[gold_doc()], store_user_data=True).to_disk(folder / "corpus.spacy")
    return folder / "corpus.spacy"


CORPORA = {build.__name__: build for build in (gum, pdtb3, pdtb2, conll, disrpt, jsonl, docbin)}
