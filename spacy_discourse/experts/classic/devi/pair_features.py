"""What the paper compares in two arguments (section 3)."""

from collections.abc import Sequence
from statistics import fmean

from spacy.lang.en.stop_words import STOP_WORDS

from ....lexicon.word_tables import brown_cluster, polarity, verb_class
from ....reading import Link, Reading
from .crf import Item
from .features import bucket, crossed, shape, verb_kind
from .outline import FINITE_TAGS, outline_at

_NEGATIONS = frozenset({"not", "n't", "no", "never", "nothing", "none", "nobody", "neither", "nor"})
_AUXILIARIES = frozenset(
    "be am is are was were been being 's 're 'm have has had having 've 'd do does did".split()  # noqa: SIM905
)


def texts(reading: Reading, words: Sequence[int]) -> list[str]:
    return [reading.lower[word] for word in words if reading.is_content[word]]


def sentiment(reading: Reading, words: Sequence[int]) -> int:
    """The sign of the words' average polarity."""
    average = fmean([polarity(reading.lower[word]) for word in words] or [0.0])
    return (average > 0) - (average < 0)


def negated(reading: Reading, words: Sequence[int]) -> bool:
    return any(reading.lower[word] in _NEGATIONS for word in words)


def tense(reading: Reading, words: Sequence[int]) -> str:
    """The tag of the first verb."""
    tags = (reading.tags[word] for word in words)
    return next((tag for tag in tags if tag.startswith("VB") or tag in FINITE_TAGS), "none")


def main_verb(reading: Reading, words: Sequence[int]) -> int | None:
    """The first verb that is no auxiliary, or else the first."""
    verbs = [word for word in words if reading.tags[word].startswith("VB")]
    return next(
        (verb for verb in verbs if reading.lower[verb] not in _AUXILIARIES), verbs[0] if verbs else None
    )


def pattern(reading: Reading, link: Link) -> str:
    """Verb class and polarity of Arg1, then of Arg2."""
    parts = []
    for argument in (link.arg1, link.arg2):
        verb = main_verb(reading, argument)
        parts += [
            str(None if verb is None else verb_class(reading.lower[verb])),
            str(sentiment(reading, argument)),
        ]
    return " ".join(parts)


def _common_clusters(one: Sequence[str], two: Sequence[str]) -> str:
    first, second = ({brown_cluster(word) for word in side if word not in STOP_WORDS} for side in (one, two))
    return f"common clusters={bucket(len(first & second - {None}))}"


def _ngrams(words: Sequence[str], size: int) -> list[str]:
    return list(dict.fromkeys(" ".join(words[i : i + size]) for i in range(len(words) - size + 1)))


def five_features(reading: Reading, link: Link) -> Item:
    """Common words, polarity, common first and last words, common clusters, and common n-grams."""
    one, two = texts(reading, link.arg1), texts(reading, link.arg2)
    signs = sentiment(reading, link.arg1), sentiment(reading, link.arg2)
    bigrams, trigrams = (not set(_ngrams(one, n)).isdisjoint(_ngrams(two, n)) for n in (2, 3))
    return [
        f"common words={bucket(len(set(one).intersection(two) - STOP_WORDS))}",
        f"polarity={'{}:{}'.format(*signs) if signs[0] * signs[1] < 0 else '0:0'}",
        f"same first={one[:1] == two[:1]} same last={one[-1:] == two[-1:]}",
        _common_clusters(one, two),
        f"common bigram={bigrams} trigram={trigrams}",
    ]


def sense_features(reading: Reading, link: Link) -> Item:
    """First, last and first three words, tags and their n-grams, polarity and common clusters."""
    sides = texts(reading, link.arg1), texts(reading, link.arg2)
    features = [_common_clusters(*sides)]
    for name, argument, words in zip(("Arg1", "Arg2"), (link.arg1, link.arg2), sides, strict=True):
        tags = [reading.tags[word] for word in argument]
        features += [
            f"{name} first={' '.join(words[:1])}",
            f"{name} last={' '.join(words[-1:])}",
            f"{name} first three={' '.join(words[:3])}",
            f"{name} polarity={sentiment(reading, argument)}",
        ]
        features += [f"{name} tags={gram}" for size in (1, 2, 3) for gram in _ngrams(tags, size)]
    return features


def junction(reading: Reading, link: Link) -> Item:
    """How Arg2 opens, and how it is joined to what comes before it."""
    anchor = link.anchor
    outline = outline_at(reading, anchor)
    gap = outline.gap_before(anchor)
    word, tag = outline.word(anchor), outline.tag(anchor)
    scope = "between" if gap.before is None else "within"
    one, two = (
        f"{tense(reading, argument)} {verb_kind([reading.tags[w] for w in argument])}"
        for argument in (link.arg1, link.arg2)
    )
    features = [
        f"opens={word}",
        f"opens two={word} {outline.word(anchor + 1)}",
        f"opening tag={tag}",
        f"opening tags={tag} {outline.tag(anchor + 1)} {outline.tag(anchor + 2)}",
        f"phrases={' '.join(gap.opened[:3])}",
        f"Arg1 tense={one}",
        f"Arg2 tense={two}",
        f"tenses={one} {two}",
        f"Arg1 length={bucket(len(link.arg1))}",
        f"Arg2 length={bucket(len(link.arg2))}",
    ]
    if gap.before is not None:
        above = gap.parent.parent.label if gap.parent.parent else "_"
        siblings = " ".join(child.label for child in gap.parent.children[:8] if child.start < anchor)
        place = [
            f"gap={shape(gap)} {gap.marks}",
            f"gap in={above} {shape(gap)}",
            f"siblings={siblings}",
            f"word before={outline.word(gap.before)}",
            f"tag before={outline.tag(gap.before)} {gap.marks}",
            f"governor={outline.word(gap.parent.start)}",
            f"governor class={verb_class(outline.word(gap.parent.start))}",
            f"second={outline.word(anchor + 1)}",
            f"second class={verb_class(outline.word(anchor + 1))}",
        ]
        features += crossed(word if tag in ("CC", "TO", "IN") else tag, [*place, f"tenses={one} {two}"])
        features += place[:2]
    elif link.arg1:
        first, last = link.arg1[0], link.arg1[-1]
        earlier = outline_at(reading, last)
        ending = earlier.gap_after(last).marks
        features += [
            f"Arg1 opens={reading.lower[first]}",
            f"Arg1 phrases={earlier.cover(max(first, earlier.start), last)}",
            f"Arg1 ends={ending}",
            f"ends={ending} {outline.gap_after(outline.end).marks}",
            f"marks={ending} {gap.marks}",
            f"opening words={reading.lower[first]} {word}",
            f"opening tag pair={reading.tags[first]} {tag}",
            f"Arg1 opens paragraph={earlier.start == 0 or _parted(reading, earlier.start - 1, last)}",
            f"new paragraph={_parted(reading, last, anchor)} {ending}",
        ]
    return [scope, *crossed(scope, features)]


def _parted(reading: Reading, one: int, two: int) -> bool:
    return reading.paragraph_of[one] != reading.paragraph_of[two]
