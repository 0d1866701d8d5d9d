"""Rules for `connective_sense`. They choose among the experts' senses, so they suit any inventory."""

from dataclasses import replace

from .....decoding.senses import FAINTEST_SENSE
from .....reading import Link, Reading
from ..outline import outline_at
from ..pair_features import negated
from .registration import changing_rule

_RESULT_ADVERBS = frozenset({"consequently", "hence", "so", "thereby", "therefore", "thus"})
_HAVE = frozenset({"had", "has", "have", "'ve"})
_RULE_SHARE = 0.6  # of the probability, so that the rule's sense is the likeliest at every level


@changing_rule
def until_precedes(reading: Reading, link: Link) -> Link | None:
    """Without a negation before it, "until" is temporal and no condition. The paper's example 7."""
    earlier = range(outline_at(reading, link.anchor).start, link.anchor)
    if link.head in ("until", "till") and not negated(reading, earlier):
        return _preferring(link, "Temporal.Asynchronous.Precedence")
    return None


@changing_rule
def and_so(reading: Reading, link: Link) -> Link | None:
    """Before "so", "thus" or "therefore", "and" leads to a result."""
    if link.head == "and" and outline_at(reading, link.anchor).word(link.anchor + 1) in _RESULT_ADVERBS:
        return _preferring(link, "Contingency.Cause.Result")
    return None


@changing_rule
def since_after_perfect(reading: Reading, link: Link) -> Link | None:
    """After a perfect, as in "has rained since we came", "since" is temporal."""
    outline = outline_at(reading, link.anchor)
    if link.head != "since" or outline.word(link.anchor - 1) == ",":
        return None
    earlier = slice(max(outline.start, link.anchor - 10), link.anchor)
    if "VBN" in reading.tags[earlier] and not _HAVE.isdisjoint(reading.lower[earlier]):
        return _preferring(link, "Temporal.Asynchronous.Succession")
    return None


def _preferring(link: Link, sense: str) -> Link | None:
    """The link with another sense, if the experts gave that one any chance."""
    if sense in link.senses or sense not in link.sense_scores:
        return None
    scores = {sense: 0.0} | {name: (1 - _RULE_SHARE) * score for name, score in link.sense_scores.items()}
    scores[sense] += _RULE_SHARE
    kept = {name: int(score * 10_000) / 10_000 for name, score in scores.items() if score >= FAINTEST_SENSE}
    return replace(link, senses=(sense,), sense_scores=kept)
