"""Speed, start-up time and memory of each preset, beside en_core_web_sm on the same text."""

import argparse
import importlib.util
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from harness import (
    count_words,
    describe_machine,
    in_new_process,
    peak_megabytes,
    print_table,
    sample_documents,
)

BASELINE = "en_core_web_sm"
CONNECTIVES = "connectives alone"
FIRST_TEXT = "The match was cancelled because the pitch had flooded."
CHARACTERS = 120_000
SHARE_AS_SENTENCES = 0.25


@dataclass
class Result:
    seconds_to_first_result: float
    peak_megabytes: float
    rates: list[float]  # words a CPU second: documents, single sentences, sentences through nlp.pipe


def typical(results: list[Result]) -> Result:
    return Result(
        median(result.seconds_to_first_result for result in results),
        median(result.peak_megabytes for result in results),
        [median(rates) for rates in zip(*(result.rates for result in results), strict=True)],
    )


def load(name: str) -> Any:
    import spacy

    if name == BASELINE:
        return spacy.load(name)
    if name == CONNECTIVES:
        nlp = spacy.blank("en")
        nlp.add_pipe("discourse_connective")
        return nlp
    import spacy_discourse

    return spacy_discourse.load(name)


def measure(name: str, documents: list[str], sentences: list[str]) -> Result:
    import spacy  # noqa: F401

    start = time.perf_counter()
    nlp = load(name)
    nlp(FIRST_TEXT)
    first_result = time.perf_counter() - start

    def rate(texts: list[str], parse: Callable[[list[str]], Any]) -> float:
        start = time.process_time()
        for _ in parse(texts):
            pass
        return count_words(texts) / (time.process_time() - start)

    rates = [rate(documents, lambda texts: map(nlp, texts))]
    peak = peak_megabytes()
    rates += [rate(sentences, lambda texts: map(nlp, texts)), rate(sentences, nlp.pipe)]
    return Result(first_result, peak, rates)


def seconds_with_threads(text: str, threads: int) -> float:
    import spacy_discourse

    nlp = spacy_discourse.load(threads=threads)
    nlp(FIRST_TEXT)
    start = time.perf_counter()
    nlp(text)
    return time.perf_counter() - start


def some_sentences(documents: list[str]) -> list[str]:
    """Split by a rule of thumb, so that no pipeline is given its own sentences."""
    pieces = (piece for text in documents for piece in re.split(r"(?<=[a-z][.?!])\s+(?=[A-Z])|\n\s*\n", text))
    sentences = [" ".join(piece.split()) for piece in pieces if 4 <= len(piece.split()) <= 60]
    return sentences[:: round(1 / SHARE_AS_SENTENCES)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of English text files")
    parser.add_argument("--size", type=float, default=1.0, help="multiplies the amount of text")
    parser.add_argument("--rounds", type=int, default=5, help="how many runs each median is taken from")
    arguments = parser.parse_args()
    if not importlib.util.find_spec(BASELINE):
        parser.error(f"the comparison needs {BASELINE}: python -m spacy download {BASELINE}")

    documents = in_new_process(sample_documents, arguments.folder, int(CHARACTERS * arguments.size))
    sentences = some_sentences(documents)
    print(f"{describe_machine()}. Each pipeline runs in a new process on one core, without PyTorch.")
    print(
        f"{len(documents)} documents of {count_words(documents):,} words, and {len(sentences):,} of their "
        f"sentences, of {count_words(sentences):,} words. Words are what white space separates.\n"
    )

    names = ["default", "classic", CONNECTIVES, BASELINE]
    # The pipelines take turns, so that a machine's slow spells fall on all alike.
    rounds = [
        {name: in_new_process(measure, name, documents, sentences) for name in names}
        for _ in range(arguments.rounds)
    ]
    results = {name: typical([round_[name] for round_ in rounds]) for name in names}
    print(f"Words a CPU second (medians of {arguments.rounds} runs), and as a multiple of {BASELINE}'s:\n")
    print_table(
        ["Pipeline", "Documents", "Sentences, `nlp(text)`", "Sentences, `nlp.pipe`"],
        (
            [name]
            + [
                f"{rate:,.0f} ({rate / baseline:.2f}×)"
                for rate, baseline in zip(result.rates, results[BASELINE].rates, strict=True)
            ]
            for name, result in results.items()
        ),
    )
    print_table(
        ["Pipeline", "Seconds from `import spacy` to the first result", "Peak MB on the documents"],
        (
            [name, f"{result.seconds_to_first_result:.2f}", f"{result.peak_megabytes:,.0f}"]
            for name, result in results.items()
        ),
    )

    text = "\n\n".join(documents)
    runs = [
        {threads: in_new_process(seconds_with_threads, text, threads, cores=2) for threads in (1, 2)}
        for _ in range(arguments.rounds)
    ]
    seconds = {threads: median(run[threads] for run in runs) for threads in (1, 2)}
    print("The documents joined into one, `default`, two cores:\n")
    print_table(
        ["`threads`", "Seconds", "Speed-up"],
        ([str(threads), f"{time:.2f}", f"{seconds[1] / time:.2f}×"] for threads, time in seconds.items()),
    )


if __name__ == "__main__":
    main()
