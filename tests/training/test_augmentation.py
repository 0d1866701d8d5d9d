import random

from spacy_discourse.lexicon import Lexicon
from spacy_discourse.reading import Link
from spacy_discourse.training.augment import Augmenter
from spacy_discourse.training.gold import GoldText

WORDS = ["It", "rained", ".", "As", "a", "result", ",", "we", "stayed", "in", "."]
LINK = Link("Explicit", (3, 4, 5), "as a result", (0, 1), (7, 8, 9), ("Contingency.Cause.Result",))
TEXT = GoldText(WORDS, ["X"] * len(WORDS), [0], [0, 3], {0: "unit", 3: "unit"}, [(7, 10, "S")], [LINK])


def words(text, numbers):
    return " ".join(text.words[number] for number in numbers)


def test_a_swap_keeps_the_sense_and_moves_every_label():
    lexicon, heads = Lexicon.bundled(), set()
    for seed in range(20):
        text = Augmenter(lexicon, swap=1)(TEXT, random.Random(seed))
        [link], [(start, end, _)] = text.links, text.brackets
        assert words(text, link.connective) == link.head.capitalize()
        assert link.senses == lexicon.entries[link.head].senses[:1] == LINK.senses
        assert words(text, link.arg2) == words(text, range(start, end)) == "we stayed in"
        heads.add(link.head)
    assert len(heads) > 2
