"""List the causes and effects in text files, likeliest first.

python examples/mine_causes.py examples/texts/*.txt
"""

import sys
from pathlib import Path

import spacy_discourse

nlp = spacy_discourse.load()
found = []
for path in map(Path, sys.argv[1:]):
    for relation in nlp(path.read_text(encoding="utf-8"))._.discourse_relations:
        # The roles are the same for "A because B" and "B, so A".
        if "cause" in relation.roles:
            cause, effect = relation.roles["cause"].text, relation.roles["effect"].text
            found.append((relation.probability("Cause"), path.name, cause, effect))

for probability, name, cause, effect in sorted(found, reverse=True):
    print(f"{probability:.2f}  {name}  {cause!r} -> {effect!r}")
