"""Cutting a Doc into pieces of limited length where the cuts do least harm."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush, heapreplace
from itertools import pairwise

from spacy.tokens import Doc, Span

from .places import bounds, paragraph_bounds, relations_of, sentence_starts

# Whether the text from one position to another is within the limit.
Fits = Callable[[int, int], bool]


def chunks(doc: Doc, max_length: float, length: Callable[[str], float] = len) -> list[Span]:
    """Spans that cover the Doc in order, none with `length(span.text)` over `max_length`.

    Cuts fall between sentences, and between the words of a sentence that is too long by itself. Of all
    such ways to cut, this one splits the fewest relations, then the fewest paragraphs, and then has the
    fewest chunks. That is exact if adding text never lowers `length`; the limit holds in any case.
    """
    relations = [bounds(relation) for relation in relations_of(doc) if relation.type != "NoRel"]
    if not max_length > 0:
        raise ValueError(f"max_length must be above 0, not {max_length!r}.")
    if not len(doc):
        return []
    text = doc.text
    starts = [token.idx for token in doc]
    ends = [token.idx + len(token) for token in doc]

    def tokens_fit(first: int, stop: int) -> bool:
        return length(text[starts[first] : ends[stop - 1]]) <= max_length

    cuts = [*_allowed_cuts(doc, tokens_fit), len(doc)]

    def enclosing(start: int, end: int) -> tuple[int, int]:
        first, stop = bisect_right(ends, start), bisect_left(starts, end)
        return bisect_right(cuts, first) - 1, bisect_left(cuts, stop)

    goals = [[enclosing(*stretch) for stretch in goal] for goal in (relations, paragraph_bounds(doc, text))]
    chosen = _best_cuts(len(cuts) - 1, goals, lambda i, j: tokens_fit(cuts[i], cuts[j]))
    return [doc[cuts[i] : cuts[j]] for i, j in pairwise(chosen)]


def _allowed_cuts(doc: Doc, fits: Fits) -> Iterator[int]:
    """The tokens that may open a chunk. The text from each to the next fits."""
    between_sentences = {0, len(doc)}
    for cut in [*sentence_starts(doc), len(doc)]:
        between_sentences.add(cut)
        while cut > 0 and doc[cut - 1].is_space:  # whitespace may go with either side
            cut -= 1
            between_sentences.add(cut)
    for start, end in pairwise(sorted(between_sentences)):
        if fits(start, end):
            yield start
            continue
        spaced = [
            i
            for i in range(start + 1, end)
            if doc[i - 1].whitespace_ or doc[i - 1].is_space or doc[i].is_space
        ]
        for first, stop in pairwise([start, *spaced, end]):
            if fits(first, stop):
                yield first
                continue
            for token in doc[first:stop]:
                if not fits(token.i, token.i + 1):
                    raise ValueError(
                        f"The token {token.text[:30]!r} at character {token.idx} is too long by itself, "
                        "and a Span cannot end inside a token. Raise max_length, or split the token."
                    )
                yield token.i


def _best_cuts(last: int, goals: Sequence[Sequence[tuple[int, int]]], fits: Fits) -> list[int]:
    """Positions from 0 to `last` that split the fewest stretches of each goal in turn."""
    reach: dict[int, int] = {}
    while True:
        chosen = _cheapest_path(last, goals, fits, reach)
        # The search takes a part of what fits to fit too, which a subword count can belie.
        too_long = {i: j - 1 for i, j in pairwise(chosen) if j > i + 1 and not fits(i, j)}
        if not too_long:
            return chosen
        reach.update(too_long)


def _cheapest_path(
    last: int, goals: Sequence[Sequence[tuple[int, int]]], fits: Fits, reach: dict[int, int]
) -> list[int]:
    """Dynamic programming over the end of a chunk, with its possible starts in a heap.

    A stretch is charged once, to the chunk that holds its end but not its start. So a start's cost only
    rises as the end moves on, and the heap can be corrected lazily. Only a start that comes to the top is
    measured, because `fits` may run a tokenizer; `reach` keeps how far a chunk from there can go.
    """
    ending = defaultdict(list)
    for goal, stretches in enumerate(goals):
        for start, end in stretches:
            ending[end].append((goal, start))
    costs = [[0] * (len(goals) + 1)]  # for each start: the stretches split of each goal, then the chunks
    heap = [(costs[0].copy(), 0)]  # starts are negated, so that of equal ones the latest wins
    previous = [0]
    earliest = 0
    for end in range(1, last + 1):
        for goal, start in ending[end]:
            for inside in range(max(start + 1, earliest), end):
                costs[inside][goal] += 1
        while True:
            cost, start = heap[0][0], -heap[0][1]
            if start < earliest:
                heappop(heap)
            elif cost != costs[start]:
                heapreplace(heap, (costs[start].copy(), -start))
            elif start not in reach:
                reach[start] = _furthest(start, end, last, fits)
            elif reach[start] < end:
                earliest = start + 1
            else:
                break
        previous.append(start)
        costs.append([*cost[:-1], cost[-1] + 1])
        heappush(heap, (costs[end].copy(), -end))
    path = [last]
    while path[-1]:
        path.append(previous[path[-1]])
    return path[::-1]


def _furthest(start: int, end: int, last: int, fits: Fits) -> int:
    """The last position to which a chunk from `start` fits, or `end - 1` if it cannot get to `end`."""
    good, step = max(end - 1, start + 1), 1
    while good + step <= last and fits(start, good + step):
        good, step = good + step, 2 * step
    untried = range(good + 1, min(good + step, last + 1))
    return good + bisect_left(untried, True, key=lambda position: not fits(start, position))
