"""Where the default pipeline's time goes, on documents and on single sentences."""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import describe_machine, in_new_process, print_table, sample_documents
from speed import CHARACTERS, FIRST_TEXT, some_sentences


def seconds_by_part(texts: list[str]) -> Counter[str]:
    import spacy_discourse

    nlp = spacy_discourse.load()
    nlp(FIRST_TEXT)
    first: Any = nlp.get_pipe("discourse_connective")
    seconds: Counter[str] = Counter()

    def timed(part: str, function: Callable, *arguments: Any) -> Any:
        start = time.process_time()
        result = function(*arguments)
        seconds[part] += time.process_time() - start
        return result

    for text in texts:
        doc = timed("spaCy's tokenizer", nlp.make_doc, text)
        reading = timed("Finding words and paragraphs", first.read, doc)
        timed("Subwords and the encoder", getattr, reading, "encoding")
        for name, stage in nlp.pipeline:
            relations = timed(f"`{name}`", stage.predict, doc)
            timed("Storing on the Doc", stage.set_annotations, doc, relations)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of English text files")
    documents = in_new_process(sample_documents, parser.parse_args().folder, CHARACTERS)
    columns = [in_new_process(seconds_by_part, texts) for texts in (documents, some_sentences(documents))]
    print(f"{describe_machine()}. Shares of CPU time on one core.\n")
    print_table(
        ["Part", "Documents", "Sentences"],
        ([part, *(f"{column[part] / column.total():.0%}" for column in columns)] for part in columns[0]),
    )


if __name__ == "__main__":
    main()
