"""Where each of the four boundaries may lie, given those found before it, and its features there."""

from typing import NamedTuple

from ....reading import AFTER, BEFORE, Link, Reading
from .crf import Item
from .features import bucket, category, crossed, shape, surroundings, verb_kind, window
from .outline import FINITE_TAGS, Gap, Outline, outline_at, outline_of

ARG1_FIRST, ARG1_LAST, ARG2_FIRST, ARG2_LAST = range(4)  # as in Link.boundaries
BOUNDARY_NAMES = ("Arg1 start", "Arg1 end", "Arg2 start", "Arg2 end")
ORDER = (ARG2_FIRST, ARG2_LAST, ARG1_LAST, ARG1_FIRST)  # outwards from the connective

Found = dict[int, int]  # the words of the boundaries decided so far


class Search(NamedTuple):
    """One link's arguments, supposing that Arg1 ends in an earlier sentence or that it does not."""

    reading: Reading
    link: Link
    between: bool
    reach: int  # how many sentences before the connective's Arg1 may start

    @property
    def sentence(self) -> int:
        return int(self.reading.sentence_of[self.link.anchor])

    @property
    def visible(self) -> range:
        """The sentences in which a boundary is sought."""
        return range(
            max(0, self.sentence - self.reach), min(len(self.reading.sentences), self.sentence + self.reach)
        )

    def options(self, boundary: int, found: Found) -> list[int]:
        """The words that the boundary may be, nearest first."""
        here, link, anchor = self.sentence, self.link, self.link.anchor
        if boundary == ARG2_FIRST:
            starts = {word for word in self._starts(here, here) if word <= anchor and link.explicit}
            starts |= {anchor, *(word for word in link.connective if word - 1 not in link.connective)}
            words = sorted(starts, key=lambda word: (word > anchor, -word))
        elif boundary == ARG2_LAST:
            ends = self._ends(here, self.visible[-1] if self.between else here)
            words = [word for word in ends if word >= max(anchor, found[ARG2_FIRST])]
        elif boundary == ARG1_LAST and self.between:
            words = self._ends(self.visible[0], here - 1)[::-1]
        elif boundary == ARG1_LAST:
            ends = self._ends(here, here)
            adjacent = outline_of(self.reading, here).gap_before(found[ARG2_FIRST]).before
            earlier = {word for word in [*ends, adjacent] if word is not None and word < found[ARG2_FIRST]}
            words = sorted(earlier, reverse=True) + [word for word in ends if word > found[ARG2_LAST]]
        else:
            words = self._arg1_starts(found)
        return [word for word in words if -BEFORE <= word - anchor <= AFTER and self.reading.is_content[word]]

    def _arg1_starts(self, found: Found) -> list[int]:
        here = int(self.reading.sentence_of[found[ARG1_LAST]])
        starts = self._starts(here, here)
        for earlier in range(here - 1, max(self.visible[0], here - 2) - 1, -1):
            starts = self._starts(earlier, earlier)[:1] + starts
        arg2 = range(found[ARG2_FIRST], found[ARG2_LAST] + 1)
        return [word for word in reversed(starts) if word <= found[ARG1_LAST] and word not in arg2]

    def _cuts(self, first: int, last: int) -> list[Gap]:
        return [cut for number in range(first, last + 1) for cut in outline_of(self.reading, number).cuts]

    def _starts(self, first: int, last: int) -> list[int]:
        return [cut.after for cut in self._cuts(first, last) if cut.after is not None]

    def _ends(self, first: int, last: int) -> list[int]:
        return [cut.before for cut in self._cuts(first, last) if cut.before is not None]

    def published_item(self, boundary: int, word: int) -> Item:
        """Word, tag, chunk, their combination, clause and sentence boundaries, and the connective."""
        outline = outline_at(self.reading, word)
        gap = _gap(outline, boundary, word)
        anchor = self.link.anchor
        side = "at" if word == anchor else "next to" if gap.after == anchor else "before"
        away = int(self.reading.sentence_of[word]) - self.sentence
        place = f"place={'after' if word > anchor else side} connective, sentence {away}"
        edges = [
            f"sentence boundary={gap.before is None or gap.after is None}",
            f"clause={outline.clause(word)}",
        ]
        features = ["bias", place, *edges, *crossed(place, edges), *window(outline, word)]
        return features + crossed(f"connective={self.link.head}", [place, *edges])

    def extended_item(self, boundary: int, found: Found, word: int) -> Item:
        """The gap at the word, how it lies to the connective, and the argument that it would make."""
        reading, anchor = self.reading, self.link.anchor
        outline = outline_at(reading, word)
        gap = _gap(outline, boundary, word)
        home = outline_of(reading, self.sentence)
        away = int(reading.sentence_of[word]) - self.sentence
        kind, name = self._names()
        edge = gap.before is None or gap.after is None
        place = f"place={self._side(boundary, found, word, gap)} sentence {away}" + " edge" * edge
        first, last = self._span(boundary, found, word)
        span = _span_features(reading, first, last)
        local = _gap_features(reading, outline, gap)
        key = [place, *local[:3], span[0]]
        if outline is home:
            key.append(f"path={outline.path(anchor, gap)}")
        else:
            key.append(f"new paragraph={reading.paragraph_of[word] != reading.paragraph_of[anchor]} {place}")
        features = [*key, *local[3:], *span[1:], *crossed(kind, key + span[1:3]), *crossed(name, key)]
        features += crossed(place, [local[0], local[1], span[0], span[1]])
        features += [f"{key[-1]} & {local[1]}", f"{key[-1]} & {local[2]}", f"{span[0]} & {local[0]}"]
        features += [f"{span[1]} & {local[1]}", f"{span[1]} & {local[2]}"]
        if boundary != ARG2_FIRST:
            opening = home.gap_before(found[ARG2_FIRST])
            start = f"Arg2 opens={shape(opening)} {opening.marks}"
            features += crossed(start, [place, key[-1], local[1]])
        if boundary == ARG1_LAST and not self.between:
            closing = home.gap_after(found[ARG2_LAST])
            ahead = verb_kind(reading.tags[home.start : found[ARG2_FIRST]])
            stop = f"Arg2 closes={shape(closing)} {closing.marks}"
            features += crossed(place, [stop, f"{kind} & verb ahead of Arg2={ahead}"])
        if boundary == ARG1_FIRST:
            features += _parallels(reading, word, self.link.connective, found)
            features += crossed(f"ends={self._side(ARG1_LAST, found, last, None)}", [place, span[0]])
        if boundary == ARG1_LAST and self.between:
            size = (
                f"sentence={bucket(len(outline.content))} {verb_kind(reading.tags[outline.start : word + 1])}"
            )
            features += [size, f"{place} & {size}", f"sentence opens={outline.word(outline.content[0])}"]
        return features

    def _names(self) -> tuple[str, str]:
        if self.link.explicit:
            return category(self.reading, self.link), f"connective={self.link.head}"
        return f"opening tag={self.reading.tags[self.link.anchor]}", (
            f"opening={self.reading.lower[self.link.anchor]}"
        )

    def _side(self, boundary: int, found: Found, word: int, gap: Gap | None) -> str:
        if boundary == ARG2_FIRST:
            anchor = self.link.anchor
            return "at connective" if word == anchor else f"{bucket(min(anchor - word, 4))} before connective"
        if boundary == ARG2_LAST:
            return "at connective" if word in self.link.connective else "after connective"
        if word < found[ARG2_FIRST]:
            touching = boundary == ARG1_LAST and gap is not None and gap.after == found[ARG2_FIRST]
            return "just before Arg2" if touching else "before Arg2"
        touching = boundary == ARG1_FIRST and gap is not None and gap.before == found[ARG2_LAST]
        return "just after Arg2" if touching else "after Arg2"

    def _span(self, boundary: int, found: Found, word: int) -> tuple[int, int]:
        """The words that choosing this boundary would take in or, before Arg2, pass over."""
        if boundary == ARG2_FIRST:
            return word, self.link.anchor - 1
        if boundary == ARG2_LAST:
            return found[ARG2_FIRST], word
        if boundary == ARG1_FIRST:
            around = word < found[ARG2_FIRST] < found[ARG1_LAST]
            return word, found[ARG2_FIRST] - 1 if around else found[ARG1_LAST]
        if self.between:
            return outline_at(self.reading, word).start, word
        return (found[ARG2_LAST] + 1, word) if word > found[ARG2_LAST] else (word + 1, found[ARG2_FIRST] - 1)


def scope_item(reading: Reading, link: Link, extended: bool) -> Item:
    """Features for whether Arg1 lies in an earlier sentence."""
    anchor = link.anchor
    outline = outline_at(reading, anchor)
    name = f"connective={link.head}"
    place = [f"words before={bucket(anchor - outline.start)}"]
    if not extended:
        return ["bias", name, *place, *crossed(name, place), *window(outline, anchor)]
    earlier = reading.tags[outline.start : anchor]
    place.append(f"verb before={verb_kind(earlier)} {bucket(min(len(earlier), 4))}")
    place.append(f"ahead={outline.cover(outline.start, anchor - 1)}")
    place.append(f"above={' '.join(node.label for node in outline.ancestors(anchor))[-24:]}")
    place += surroundings(reading, anchor, anchor)
    return ["bias", name, *place, *crossed(name, place), *crossed(category(reading, link), place)]


def _gap(outline: Outline, boundary: int, word: int) -> Gap:
    return outline.gap_before(word) if boundary in (ARG1_FIRST, ARG2_FIRST) else outline.gap_after(word)


def _gap_features(reading: Reading, outline: Outline, gap: Gap) -> Item:
    key = (Gap, outline.start, gap.before)
    if key not in reading.memo:
        before, after = gap.before, gap.after
        second = None if after is None else after + 1
        above = gap.parent.parent.label if gap.parent.parent else "_"
        reading.memo[key] = [
            f"gap={shape(gap)}",
            f"marks={gap.marks}",
            f"next word={outline.word(after)}",
            f"marks and next tag={gap.marks} {outline.tag(after)}",
            f"marks and gap={gap.marks} {shape(gap)}",
            f"gap and next word={gap.marks} {shape(gap)} {outline.word(after)}",
            f"gap in={above} {shape(gap)}",
            f"opens={' '.join(gap.opened[:3])} {outline.tag(after)}",
            f"closes={' '.join(gap.closed[:2])}",
            f"previous word={outline.word(before)}",
            f"tags={outline.tag(before)} {outline.tag(after)}",
            f"next tags={outline.tag(after)} {outline.tag(second)}",
            f"next words={outline.word(after)} {outline.word(second)}",
        ]
    return reading.memo[key]


def _span_features(reading: Reading, first: int, last: int) -> Item:
    if last < first:
        return ["phrases=", "verb=", "length="]
    outline = outline_at(reading, first)
    tags, words = reading.tags[first : last + 1], reading.lower[first : last + 1]
    finite = min(3, sum(tag in FINITE_TAGS for tag in tags))
    unbalanced = words.count('"') % 2 == 1 or words.count("(") != words.count(")")
    return [
        f"phrases={outline.cover(first, last) if last < outline.end else 'sentences'}",
        f"verb={finite or verb_kind(tags)}",
        f"length={bucket(len(words))}",
        f"commas={min(3, words.count(','))} unbalanced={unbalanced}",
        f"semicolon={';' in words} colon={':' in words}",
    ]


def _parallels(reading: Reading, word: int, connective: tuple[int, ...], found: Found) -> Item:
    """Coordinated arguments tend to begin alike."""
    other = found[ARG2_FIRST]
    while other < found[ARG2_LAST] and (other in connective or not reading.is_content[other]):
        other += 1
    return [
        f"openings={reading.tags[word]} {reading.tags[other]}",
        f"same opening={reading.lower[word] == reading.lower[other]}",
    ]
