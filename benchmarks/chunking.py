"""How many gold relations `chunks` splits, beside packing whole sentences to the same limit.

The cuts are chosen from the pipeline's own sentences and relations, on the plain text.
"""

import argparse
from collections.abc import Sequence

from harness import print_table
from spacy.tokens import Doc, Span

import spacy_discourse
from spacy_discourse.analysis.places import bounds
from spacy_discourse.formats import read_corpus


def count_words(text: str) -> int:
    return len(text.split())


def packed(doc: Doc, limit: int) -> list[Span]:
    """Each chunk takes sentences while they fit. One that is too long by itself is packed word by word."""
    spans: list[Span] = []
    for sentence in doc.sents:
        fits = count_words(sentence.text) <= limit
        for piece in [sentence] if fits else [doc[token.i : token.i + 1] for token in sentence]:
            if spans and count_words((longer := doc[spans[-1].start : piece.end]).text) <= limit:
                spans[-1] = longer
            else:
                spans.append(piece)
    return spans


def count_split(relations: Sequence[tuple[int, int]], spans: Sequence[Span]) -> int:
    return sum(not any(s.start_char <= a and b <= s.end_char for s in spans) for a, b in relations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a DocBin with gold relations, such as corpus/dev.spacy")
    parser.add_argument("--limits", type=int, nargs="+", default=[64, 128, 256], help="in words")
    parser.add_argument("--preset", default="default")
    options = parser.parse_args()

    nlp = spacy_discourse.load(options.preset)
    docs, gold = [], []
    for reference in read_corpus(options.corpus, "docbin"):
        docs.append(nlp(reference.text))
        gold.append([bounds(r) for r in reference._.discourse_relations if r.type != "NoRel"])
    total = sum(map(len, gold))
    print(f"{len(docs)} documents, {total:,} gold relations\n")

    rows = []
    for limit in options.limits:
        row = [str(limit)]
        packing = [packed(doc, limit) for doc in docs]
        chunking = [spacy_discourse.chunks(doc, limit, count_words) for doc in docs]
        for cut in (packing, chunking):
            split = sum(map(count_split, gold, cut))
            row += [f"{split} ({split / total:.1%})", str(sum(map(len, cut)))]
        rows.append(row)
    print_table(["Limit in words", "Split by packing", "Its chunks", "Split by `chunks`", "Its chunks"], rows)


if __name__ == "__main__":
    main()
