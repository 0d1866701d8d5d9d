"""The sentences, tags and trees that the stages saw, against a corpus's."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..reading import Reading
from ..syntax.sources import upstream_tree
from ..syntax.tree import Tree
from .letters import Letters, Runs
from .tally import Tally


def syntax_tallies(gold: Doc, predicted: Reading) -> dict[str, Tally]:
    """Only for what the gold Doc has. Both Docs have the same text, but their tokens may differ."""
    true = Reading(gold, predicted.backbone)
    letters = Letters(gold.text)
    tallies = {}
    if true.has_own_sentences:
        sentences = [_sentences(reading, letters) for reading in (true, predicted)]
        tallies["sentence_starts"] = Tally.matching(*([runs[0][0] for runs in side] for side in sentences))
        tallies["sentences"] = Tally.matching(*sentences)
    if gold.has_annotation("TAG"):
        found = {_offsets(predicted, word, word + 1): tag for word, tag in enumerate(predicted.tags)}
        tagged = [gold[token] for token in true.tokens if gold[token].tag]
        right = sum(found.get((token.idx, token.idx + len(token))) == token.tag_ for token in tagged)
        tallies["tags"] = Tally(right, len(tagged), len(tagged))
    if true.has_own_sentences:
        stored = (upstream_tree(gold, true.tokens[start:end], start) for start, end in true.sentences)
        if trees := [tree for tree in stored if tree is not None]:
            parsed = map(predicted.tree, range(len(predicted.sentences)))
            tallies["brackets"] = Tally.matching(
                _brackets(true, trees, letters), _brackets(predicted, parsed, letters)
            )
    return tallies


def _offsets(reading: Reading, start: int, end: int) -> tuple[int, int]:
    last = reading.doc[reading.tokens[end - 1]]
    return reading.doc[reading.tokens[start]].idx, last.idx + len(last)


def _sentences(reading: Reading, letters: Letters) -> list[Runs]:
    return [
        runs for start, end in reading.sentences if (runs := letters.runs([_offsets(reading, start, end)]))
    ]


def _brackets(reading: Reading, trees: Iterable[Tree], letters: Letters) -> list[tuple[Runs, str]]:
    return [
        (runs, label)
        for tree in trees
        for start, end, chain in tree.brackets()
        if (runs := letters.runs([_offsets(reading, start, end)]))
        for label in chain.split("+")
    ]
