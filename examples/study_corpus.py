"""Count the senses in which a corpus uses each connective.

python examples/study_corpus.py examples/texts/*.txt
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import spacy_discourse

nlp = spacy_discourse.load()
senses: dict[str, Counter[str]] = defaultdict(Counter)
for doc in nlp.pipe(Path(path).read_text(encoding="utf-8") for path in sys.argv[1:]):
    for relation in doc._.discourse_relations:
        if relation.connective_head:
            senses[relation.connective_head][relation.sense_at(2)] += 1

for connective, counts in sorted(senses.items(), key=lambda item: -item[1].total()):
    shares = ", ".join(f"{sense} {count / counts.total():.0%}" for sense, count in counts.most_common())
    print(f"{counts.total():5}  {connective:15} {shares}")
