"""Writing the DISRPT shared tasks' three files, as laid out in 2025."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from spacy.tokens import Doc, Token

from ..annotation import Relation
from ..annotation.senses import PDTB3, convert, is_a, is_known
from .conllu import escape_spaces
from .disrpt_links import Mark, Pair, link, names_arg1
from .losses import count_losses
from .output import named
from .report import Report
from .words import Numbering, runs, sentences_of

HEADER = (
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks unit1_sent unit2_sent "
    "dir rel_type orig_label label"
)

# The task's own labels, by the PDTB-3 senses that they cover.
_LABELS = {
    "temporal": ("Temporal",),
    "causal": ("Cause",),
    "condition": ("Condition", "Negative-condition"),
    "purpose": ("Purpose",),
    "concession": ("Concession",),
    "contrast": ("Contrast", "Exception", "Substitution"),
    "mode": ("Similarity", "Manner"),
    "conjunction": ("Conjunction",),
    "alternation": ("Disjunction",),
    "reformulation": ("Equivalence",),
    "elaboration": ("Instantiation", "Level-of-detail"),
    "query": ("Hypophora",),
}
_GAP = " <*> "


def connective_marks(relations: Iterable[Relation], numbering: Numbering) -> list[Mark]:
    """The unbroken pieces of the explicit connectives. Of two that overlap, the first is kept."""
    pieces = {
        piece
        for r in relations
        if r.type == "Explicit"
        for piece in runs(numbering.numbers(r.connective.offsets))
    }
    marks: list[Mark] = []
    for first, last in sorted(pieces, key=lambda piece: (piece[0], -piece[1])):
        if not marks or first > marks[-1][-1]:
            marks.append(tuple(range(first, last + 1)))
    return marks


def connective_tags(marks: Iterable[Mark], n_words: int) -> list[str]:
    tags = ["Conn=O"] * n_words
    for mark in marks:
        tags[mark[0] : mark[-1] + 1] = ["Conn=B-conn"] + ["Conn=I-conn"] * (len(mark) - 1)
    return tags


def write(docs: Iterable[Doc], folder: Path, report: Report) -> None:
    with ExitStack() as stack:
        rels, conllu, tok = (
            stack.enter_context(
                (folder / f"{folder.name.lstrip('.')}.{suffix}").open("w", encoding="utf-8", newline="\n")
            )
            for suffix in ("rels", "conllu", "tok")
        )
        rels.write(HEADER.replace(" ", "\t") + "\n")
        for name, doc in named(docs, report):
            count_losses(doc, report, "trees", "meta", "groups", "scores", "heads", "implied")
            if not (sentences := sentences_of(doc, report)):
                report.count("Documents without words left out")
                continue
            sheet = _Sheet(name, doc, sentences)
            report.count(
                "Tokens whose line breaks or outer spaces were changed",
                sum(
                    form.strip() != token.text for form, token in zip(sheet.forms, sheet.tokens, strict=True)
                ),
            )
            rels.writelines(sheet.relation_lines(report))
            conllu.writelines(sheet.conllu_lines())
            tok.writelines(sheet.tok_lines())


def _cell(text: str) -> str:
    return re.sub(r"\s", " ", text) or "_"


def _ranges(numbers: Iterable[int]) -> str:
    return ",".join(
        f"{first + 1}-{last + 1}" if first < last else f"{first + 1}" for first, last in runs(numbers)
    )


def _label(sense: str) -> str:
    modern = convert(sense, PDTB3)
    return next(
        (label for label, senses in _LABELS.items() if any(is_a(modern, s) for s in senses)), sense.lower()
    )


class _Sheet:
    """One document's lines in each of the three files."""

    def __init__(self, name: str, doc: Doc, sentences: list[list[Token]]) -> None:
        self.name, self.text, self.relations = name, doc.text, doc._.discourse_relations
        self.tokens = [token for sentence in sentences for token in sentence]
        self.forms = [_cell(token.text) for token in self.tokens]
        self.numbering = Numbering.of(sentences)
        self.sentences: list[range] = []
        for sentence in sentences:
            start = self.sentences[-1].stop if self.sentences else 0
            self.sentences.append(range(start, start + len(sentence)))
        self.sentence_of = [words for words in self.sentences for _ in words]
        self.marks = connective_marks(self.relations, self.numbering)
        self.tags = connective_tags(self.marks, len(self.tokens))

    def tok_lines(self) -> Iterator[str]:
        yield f"# newdoc id = {self.name}\n"
        for number, (form, tag) in enumerate(zip(self.forms, self.tags, strict=True), 1):
            yield "\t".join([str(number), form, *"_______", tag]) + "\n"
        yield "\n"

    def conllu_lines(self) -> Iterator[str]:
        words = self.numbering.words
        gaps = [
            self.text[end:start]
            for (_, end), (start, _) in zip(words, [*words[1:], (len(self.text), 0)], strict=True)
        ]
        yield f"# newdoc id = {self.name}\n"
        for number, sentence in enumerate(self.sentences, 1):
            if number > 1 and gaps[sentence.start - 1] == "\n\n":
                yield "# newpar\n"
            yield f"# sent_id = {self.name}-{number}\n# text = {self._raw(sentence)}\n"
            for position, word in enumerate(sentence, 1):
                misc = [self.tags[word], *self._spacing(word, gaps[word], closes=word == sentence[-1])]
                cells = [str(position), self.forms[word], "_", "_", _cell(self.tokens[word].tag_), *"____"]
                yield "\t".join([*cells, "|".join(misc)]) + "\n"
            yield "\n"

    def _spacing(self, word: int, gap: str, closes: bool) -> Iterator[str]:
        """What a reader needs to rebuild the text exactly, so that offsets hold."""
        if word == 0 and (before := self.text[: self.numbering.words[0][0]]):
            yield f"SpacesBefore={escape_spaces(before)}"
        usual = ("",) if word == len(self.tokens) - 1 else (" ", "\n\n") if closes else (" ", "")
        if gap not in usual:
            yield f"SpacesAfter={escape_spaces(gap)}"
        if not gap and word < len(self.tokens) - 1:
            yield "SpaceAfter=No"

    def relation_lines(self, report: Report) -> Iterator[str]:
        pairs, written = [], []
        for relation in self.relations:
            connective, arg1, arg2 = (
                frozenset(self.numbering.numbers(extent.offsets))
                for extent in (relation.connective, relation.arg1, relation.arg2)
            )
            if relation.type in ("EntRel", "NoRel"):
                report.count(f"{relation.type} relations left out")
            elif not (arg1 and arg2):
                report.count("Relations that lack an argument, left out of the .rels file")
            else:
                written.append(relation)
                for sense in relation.senses or [""]:
                    pairs.append(pair := self._pair(relation, arg1, arg2 | connective, sense))
                    yield self._line(pair)
        self._count_changes(written, pairs, report)

    @staticmethod
    def _pair(relation: Relation, arg1: frozenset[int], arg2: frozenset[int], sense: str) -> Pair:
        arg2_first = min(arg2) < min(arg1)
        marked = relation.type == "Explicit" and bool(relation.connective)
        backwards = names_arg1([sense]) or (arg2_first and not marked)
        return Pair(
            relation.type,
            *((arg2, arg1) if arg2_first else (arg1, arg2)),
            backwards,
            (sense,) if sense else (),
        )

    def _line(self, pair: Pair) -> str:
        units = pair.unit1, pair.unit2
        contexts = [
            {word for sentence in {self.sentence_of[w] for w in unit} for word in sentence} for unit in units
        ]
        sense = pair.senses[0] if pair.senses else pair.type if pair.type == "Hypophora" else ""
        cells = [
            self.name,
            *map(_ranges, units),
            *map(self._tokenized, units),
            *map(self._raw, units),
            *map(_ranges, contexts),
            *map(self._tokenized, contexts),
            "1>2" if pair.backwards else "1<2",
            pair.type.lower(),
            _cell(sense.lower() if is_known(sense) else sense),
            _cell(_label(sense)),
        ]
        return "\t".join(cells) + "\n"

    def _tokenized(self, words: Iterable[int]) -> str:
        return _GAP.join(" ".join(self.forms[first : last + 1]) for first, last in runs(words))

    def _raw(self, words: Iterable[int]) -> str:
        return _GAP.join(
            " ".join(self.text[start:end].split()) for start, end in self.numbering.offsets(words)
        )

    def _count_changes(self, written: list[Relation], pairs: list[Pair], report: Report) -> None:
        """Read the rows back, since what survives depends on how they are linked to the connectives."""
        rows = link(pairs, self.marks, [form.lower() for form in self.forms], self.numbering)
        kept = {(row.type, row.connective, row.arg1, row.arg2, row.senses) for row in rows}
        for r in written:
            key = r.type, r.connective.offsets, r.arg1.offsets, r.arg2.offsets, r.senses
            if r.connective and r.type != "Explicit":
                report.count("Signals of AltLex relations, left as part of Arg2")
            else:
                report.count("Relations that will read back with other spans or senses", key not in kept)
            kept.discard(key)
