"""Turn essays into features of cohesion, for a grader or a model trained on your own marks.

python examples/score_essays.py examples/texts/*.txt
"""

import sys
from pathlib import Path

import spacy_discourse

FEATURES = ["contingency_per_1000", "comparison_per_1000", "connective_variety", "explicit_share"]

nlp = spacy_discourse.load()
print(f"{'essay':20}", *FEATURES, sep="  ")
for path in map(Path, sys.argv[1:]):
    profile = spacy_discourse.profile(nlp(path.read_text(encoding="utf-8")))
    print(f"{path.name:20}", *(f"{profile[name]:{len(name)}.2f}" for name in FEATURES), sep="  ")
