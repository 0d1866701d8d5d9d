"""Features that several of the CRFs share."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from ....reading import Link, Reading
from .crf import Item
from .outline import CLAUSES, FINITE_TAGS, Gap, Outline, outline_at

_BUCKET_EDGES = (0, 1, 2, 3, 5, 8, 12, 18, 27, 40)


def bucket(count: int) -> str:
    position = bisect_left(_BUCKET_EDGES, count)
    return f"<={_BUCKET_EDGES[position]}" if position < len(_BUCKET_EDGES) else "many"


def crossed(context: str, features: Sequence[str]) -> Item:
    return [f"{context} & {feature}" for feature in features]


def category(reading: Reading, link: Link) -> str:
    entry = reading.lexicon.entries.get(link.head or "")
    return entry.category if entry else "none"


def window(outline: Outline, word: int) -> Item:
    """The paper's word, tag, chunk, their combination and clause, for a word and its two neighbours."""
    features = []
    for offset in (-1, 0, 1):
        at = word + offset
        if not outline.start <= at < outline.end:
            features.append(f"sentence edge[{offset}]")
            continue
        text, tag, chunk = outline.lower[at], outline.tags[at], outline.chunk(at)
        features += [
            f"word[{offset}]={text}",
            f"tag[{offset}]={tag}",
            f"chunk[{offset}]={chunk}",
            f"word tag chunk[{offset}]={text} {tag} {chunk}",
            f"clause[{offset}]={outline.clause(at)}",
        ]
    return features


def shape(gap: Gap) -> str:
    """The phrases on either side of a gap and the one above it, as in "S: NP|VP"."""
    closed = "start" if gap.before is None else " ".join(gap.closed[:1])
    opened = "end" if gap.after is None else " ".join(gap.opened[:1])
    return f"{gap.parent.label}: {closed}|{opened}"


def surroundings(reading: Reading, first: int, last: int) -> Item:
    """Where a run of words stands in the tree, and what kind of phrase comes before and after it."""
    outline = outline_at(reading, first)
    before, after = outline.gap_before(first), outline.gap_after(last)
    above = [node for node in islice(outline.ancestors(first), 6) if node.end > last]
    labels = [node.label for node in above]
    clause = next((node for node in above if node.label in CLAUSES), outline.tree)
    following = outline.opens.get(after.after, ()) if after.after is not None else ()
    ahead = outline.tags[last + 1 : min(following[0].end if following else 0, last + 30)]
    return [
        f"before={shape(before)}",
        f"after={shape(after)}",
        f"marks={before.marks}|{after.marks}",
        f"opens={' '.join(before.opened[:3])}",
        f"next opens={' '.join(after.opened[:3])}",
        f"next phrase={' '.join(after.opened[:1])} {outline.tag(after.after)}",
        f"under={' '.join(labels[:2])}",
        f"deep under={' '.join(labels[:4])}",
        f"clause={clause.label} in {clause.parent.label if clause.parent else '_'}",
        f"neighbours={' '.join(before.closed[:1])}|{' '.join(after.opened[:1])}",
        f"tags={outline.tag(first - 1)} {outline.tag(last + 1)}",
        f"next tags={outline.tag(last + 1)} {outline.tag(last + 2)}",
        f"next phrase has={verb_kind(ahead)}",
        f"verbs={verb_kind(outline.tags[max(outline.start, first - 8) : first])}|"
        f"{verb_kind(outline.tags[last + 1 : min(outline.end, last + 6)])}",
    ]


def verb_kind(tags: Sequence[str]) -> str:
    if not FINITE_TAGS.isdisjoint(tags):
        return "finite"
    return "nonfinite" if "VB" in tags or "VBG" in tags or "VBN" in tags else "none"
