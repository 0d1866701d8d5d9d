"""The heads of the PDTB-2's connectives, by which the CoNLL scorer judges a connective."""

from collections.abc import Iterable, Sequence

_COORDINATORS = "and, but, either or, neither nor, nor, or, plus, so, yet"
_SUBORDINATORS = (
    "after, although, as, as if, as long as, as soon as, as though, because, before, before and after, "
    "except, for, if, if and when, if then, insofar as, lest, much as, now that, once, since, so that, "
    "though, till, unless, until, upon, when, when and if, whereas, while"
)
_ADVERBS = (
    "accordingly, additionally, afterward, afterwards, also, alternatively, besides, consequently, "
    "conversely, earlier, else, finally, further, furthermore, hence, however, indeed, instead, later, "
    "likewise, meantime, meanwhile, moreover, nevertheless, next, nonetheless, otherwise, overall, "
    "particularly, previously, rather, regardless, separately, similarly, simultaneously, specifically, "
    "still, then, thereafter, thereby, therefore, thus, ultimately"
)
_PHRASES = (
    "as a result, as an alternative, as well, by comparison, by contrast, by then, for example, "
    "for instance, in addition, in contrast, in fact, in other words, in particular, in short, in sum, "
    "in the end, in the mean time, in turn, on the contrary, on the one hand on the other hand, "
    "on the other hand"
)
_HEADS = [head for kind in (_COORDINATORS, _SUBORDINATORS, _ADVERBS, _PHRASES) for head in kind.split(", ")]


def head_positions(words: Sequence[str], heads: Iterable[str] = _HEADS) -> tuple[int, ...]:
    """Which of a connective's words are its head: the longest among them, then the last, or else all."""
    lower = [word.lower() for word in words]
    present = set(lower)
    found = (_positions(head.split(), lower) for head in heads if present.issuperset(head.split()))
    return max(found, key=lambda at: (len(at), at), default=()) or tuple(range(len(words)))


def _positions(head: list[str], words: list[str]) -> tuple[int, ...]:
    """The head's words in order, as late as they come; others may stand between them."""
    positions: list[int] = []
    for at in reversed(range(len(words))):
        if len(positions) < len(head) and words[at] == head[-1 - len(positions)]:
            positions.append(at)
    return tuple(reversed(positions)) if len(positions) == len(head) else ()
