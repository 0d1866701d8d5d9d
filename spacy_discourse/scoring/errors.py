"""A listing of a pipeline's errors, for reading."""

from collections import defaultdict
from collections.abc import Iterable

from .letters import Located
from .pairing import Pair
from .tables import printable

_LONGEST_TEXT = 300


class ErrorListing:
    def __init__(self, level: int) -> None:
        self.level = level
        self.entries: dict[str, list[str]] = defaultdict(list)

    def add(self, document: str, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if kind := self._kind(pair):
                self.entries[kind].append(_entry(document, pair))

    def counts(self) -> dict[str, int]:
        """Each kind of error, the commonest first."""
        return dict(sorted(((kind, len(found)) for kind, found in self.entries.items()), key=lambda k: -k[1]))

    def __str__(self) -> str:
        sections = (
            f"# {kind} ({n})\n\n" + "\n".join(self.entries[kind]) for kind, n in self.counts().items()
        )
        return "\n".join(sections) or "No errors.\n"

    def _kind(self, pair: Pair) -> str | None:
        gold, predicted = pair
        if gold is None or predicted is None:
            return "".join(f"{side.type}: {'missed' if gold else 'spurious'}" for side in pair if side)
        true_sense, found_sense = pair.senses(self.level)
        checks = {
            "type": gold.type != predicted.type,
            "Arg1": gold.arg1 != predicted.arg1,
            "Arg2": gold.arg2 != predicted.arg2,
            "sense": true_sense != found_sense and bool(gold.relation.senses and predicted.relation.senses),
        }
        wrong = [part for part, failed in checks.items() if failed]
        return f"{gold.type}: wrong {', '.join(wrong)}" if wrong else None


def _entry(document: str, pair: Pair) -> str:
    sides = [(name, side) for name, side in zip(pair._fields, pair, strict=True) if side]
    relation = sides[0][1].relation
    offsets = relation.connective.offsets or relation.arg2.offsets or relation.arg1.offsets
    lines = [f"{printable(document)}, character {offsets[0][0]}"]
    for name, side in sides:
        lines.append(f"  {name:<10} {_heading(side)}")
        lines.append(f"    Arg1     {_shortened(side.relation.arg1.text)}")
        lines.append(f"    Arg2     {_shortened(side.relation.arg2.text)}")
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _heading(located: Located) -> str:
    relation = located.relation
    parts = (
        relation.type,
        relation.connective and f'"{relation.connective.text}"',
        relation.implied_connective and f"({relation.implied_connective})",
        " or ".join(relation.senses),
        relation.score is not None and f"score {relation.score:.2f}",
    )
    return printable(" ".join(str(part) for part in parts if part))


def _shortened(text: str) -> str:
    """Both ends are kept, since that is where arguments go wrong."""
    half = _LONGEST_TEXT // 2
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[:half]} [...] {text[-half:]}")
