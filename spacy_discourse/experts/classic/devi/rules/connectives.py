"""Rules for `discourse_connective`."""

from collections.abc import Callable

from .....reading import Link, Reading
from ..features import verb_kind
from ..outline import FINITE_TAGS, Outline, outline_at
from .registration import dropping_rule, rule

# fmt: off
_TAKES_A_QUESTION = frozenset({
    "ask", "asked", "asking", "asks", "check", "decide", "determine", "knew", "know", "knows", "see", "sure",
    "unclear", "wonder", "wondered", "wondering", "wonders",
})
# fmt: on


@dropping_rule
def joined_phrases(reading: Reading, link: Link) -> bool:
    """No connective in "any and all shares": what follows has no verb. The paper's example 5."""
    if link.head not in ("and", "or") or not reading.is_content[link.anchor - 1]:
        return False
    phrase = next(outline_at(reading, link.anchor).ancestors(link.anchor))
    return phrase.start < link.anchor and verb_kind(reading.tags[link.anchor : phrase.end]) == "none"


@rule
def but_before_verb(reading: Reading, links: list[Link]) -> list[Link]:
    """A connective in "said no, but added". The paper's example 6."""
    return _with_missed(
        reading,
        links,
        "but",
        lambda outline, at: outline.word(at - 1) == "," and outline.tag(at + 1) in FINITE_TAGS,
    )


@rule
def absolute_with(reading: Reading, links: list[Link]) -> list[Link]:
    """A connective in ", with prices falling"."""

    def opens_clause(outline: Outline, at: int) -> bool:
        if outline.word(at - 1) not in (",", "("):
            return False
        for word in range(at + 2, min(outline.end, at + 7)):
            if outline.tag(word) == "VBG":
                return outline.tag(word - 1).startswith("NN")
            if not reading.is_content[word]:
                break
        return False

    return _with_missed(reading, links, "with", opens_clause)


@dropping_rule
def embedded_question(reading: Reading, link: Link) -> bool:
    """No connective in "asked me if", "don't know whether" or "what if"."""
    if link.head not in ("if", "whether"):
        return False
    outline = outline_at(reading, link.anchor)
    before = link.anchor - 1
    if outline.word(before) == "what":
        return True
    before -= outline.word(before) in ("me", "him", "her", "us", "them")
    # "you know" is more often a filler.
    return outline.word(before) in _TAKES_A_QUESTION and outline.word(before - 1) != "you"


@dropping_rule
def complement_clause(reading: Reading, link: Link) -> bool:
    """No connective where the clause completes a phrase: "that is because", "more than if"."""
    before = outline_at(reading, link.anchor).word(link.anchor - 1)
    return (
        before in ("is", "'s") if link.head == "because" else before == "than" and link.head in ("if", "when")
    )


@dropping_rule
def verbless_if(reading: Reading, link: Link) -> bool:
    """No connective in "few if any" or "most if not all"."""
    outline = outline_at(reading, link.anchor)
    return (
        link.head == "if"
        and outline.word(link.anchor + 1) in ("any", "not")
        and outline.tag(link.anchor - 1).startswith("JJ")
    )


def _with_missed(
    reading: Reading, links: list[Link], head: str, applies: Callable[[Outline, int], bool]
) -> list[Link]:
    taken = {word for link in links for word in link.connective}
    missed = [
        Link(connective=(word,), head=head)
        for word, text in enumerate(reading.lower)
        if text == head and word not in taken and applies(outline_at(reading, word), word)
    ]
    return sorted(links + missed, key=lambda link: link.anchor)
