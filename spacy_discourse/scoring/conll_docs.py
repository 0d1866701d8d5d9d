"""The CoNLL measures on Docs, over the gold Doc's words and on the corpus's own senses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..annotation.senses import cut
from .conll import Table, TokenRelation, conll_table
from .heads import head_positions
from .letters import Located, Runs, locate_both


def score_conll(pairs: Iterable[tuple[Doc, Doc]], *, partial: bool = False, level: int = 3) -> Table:
    """The shared task's table for (gold, predicted) Docs, with senses cut to `level`."""
    documents = []
    for gold, predicted in pairs:
        words = GoldWords(gold)
        true, found = locate_both(gold, predicted)
        documents.append((words.relations(true, level), words.relations(found, level)))
    return conll_table(documents, partial=partial)


class GoldWords:
    """The gold tokens that have a letter or digit. Corpora differ over punctuation, so it is left out."""

    def __init__(self, doc: Doc) -> None:
        self.texts: list[str] = []
        self.first_letters: list[int] = []
        n_letters = 0
        for token in doc:
            if length := sum(map(str.isalnum, token.text)):
                self.texts.append(token.text)
                self.first_letters.append(n_letters)
                n_letters += length

    def relations(self, located: Sequence[Located], level: int) -> list[TokenRelation]:
        return [self._relation(relation, level) for relation in located]

    def _relation(self, located: Located, level: int) -> TokenRelation:
        connective = sorted(self._touched(located.connective))
        words = [self.texts[word] for word in connective]
        own_head = located.relation.connective_head
        head = (head_positions(words, [own_head]) if own_head else head_positions(words)) if words else ()
        return TokenRelation(
            explicit=bool(connective),
            senses=tuple(cut(label, level) for label in located.labels),
            connective=frozenset(connective),
            head=frozenset(connective[at] for at in head),
            arg1=self._touched(located.arg1),
            arg2=self._touched(located.arg2),
        )

    def _touched(self, runs: Runs) -> frozenset[int]:
        firsts = self.first_letters
        return frozenset(
            word
            for start, end in runs
            for word in range(bisect_right(firsts, start) - 1, bisect_left(firsts, end))
        )
