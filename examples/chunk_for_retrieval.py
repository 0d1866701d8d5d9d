"""Cut text files into passages for a search index, as JSONL, keeping related sentences together.

python examples/chunk_for_retrieval.py examples/texts/*.txt
"""

import json
import sys
from pathlib import Path

import spacy_discourse


def count_tokens(text: str) -> int:
    """Put your embedder's counter here, such as len(tokenizer.encode(text))."""
    return len(text.split())


nlp = spacy_discourse.load()
for path in map(Path, sys.argv[1:]):
    doc = nlp(path.read_text(encoding="utf-8"))
    for chunk in spacy_discourse.chunks(doc, max_length=60, length=count_tokens):
        print(json.dumps({"source": path.name, "start": chunk.start_char, "text": chunk.text}))
