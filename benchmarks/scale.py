"""How the default pipeline scales: with the length of one document, and with a second worker."""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import (
    count_words,
    describe_machine,
    in_new_process,
    peak_megabytes,
    print_table,
    sample_documents,
)

DOCUMENT_LENGTHS = (100_000, 250_000, 1_000_000)
CORPUS_CHARACTERS = 1_000_000


def measure_document(text: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    import spacy_discourse

    nlp = spacy_discourse.load()
    nlp.max_length = len(text)
    nlp(text[:200])
    start = time.process_time()
    nlp(text)
    return time.process_time() - start, peak_megabytes()


def measure_corpus(documents: list[str], workers: int) -> tuple[float, float]:
    """Words a second as the command reports them, and seconds including the workers' start."""
    import srsly

    from spacy_discourse.batch.run import run_corpus
    from spacy_discourse.batch.settings import Settings
    from spacy_discourse.batch.workers import LocalWorkers

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "corpus.jsonl")
        srsly.write_jsonl(source, ({"text": text} for text in documents))
        start = time.perf_counter()
        with closing(LocalWorkers(workers)) as pool:
            tally = run_corpus(source, Path(folder, "parsed"), Settings(), pool, lambda tally: None)
            if tally.failed:
                raise SystemExit(f"{tally.failed} documents failed, so the timing means nothing.")
            return tally.words_a_second, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of English text files")
    parser.add_argument("--size", type=float, default=1.0, help="multiplies the amount of text")
    arguments = parser.parse_args()
    lengths = [int(length * arguments.size) for length in DOCUMENT_LENGTHS]

    text = "\n\n".join(in_new_process(sample_documents, arguments.folder, lengths[-1]))
    print(f"{describe_machine()}.\n\nOne document, in a new process on one core, without PyTorch:\n")
    by_length = {length: in_new_process(measure_document, text[:length]) for length in lengths}
    shortest, _ = by_length[lengths[0]]
    print_table(
        ["Characters", "CPU seconds", "Times the first row's", "Peak MB"],
        (
            [f"{length:,}", f"{seconds:.1f}", f"{seconds / shortest:.1f}", f"{peak:,.0f}"]
            for length, (seconds, peak) in by_length.items()
        ),
    )

    documents = in_new_process(sample_documents, arguments.folder, int(CORPUS_CHARACTERS * arguments.size))
    print(
        f"A corpus run over {len(documents)} documents of {count_words(documents):,} words, on two cores:\n"
    )
    by_workers = {count: in_new_process(measure_corpus, documents, count, cores=2) for count in (1, 2)}
    single, _ = by_workers[1]
    print_table(
        ["Workers", "Words a second, once loaded", "Speed-up", "Seconds, with start-up"],
        (
            [str(count), f"{rate:,.0f}", f"{rate / single:.2f}×", f"{seconds:.1f}"]
            for count, (rate, seconds) in by_workers.items()
        ),
    )


if __name__ == "__main__":
    main()
