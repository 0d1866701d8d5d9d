import subprocess
import sys
from importlib.metadata import distribution

FACTORIES = {
    "discourse_connective",
    "connective_sense",
    "discourse_args",
    "implicit_relations",
    "discourse_benepar",
}

# Thinc imports PyTorch wherever it finds it, so `import spacy` must not find it; after that we could.
PROGRAM = """
import sys
sys.modules["torch"] = None
import spacy
del sys.modules["torch"]
nlp = spacy.blank("en")
print(*filter(nlp.has_factory, sys.argv[1:]))
import spacy_discourse, spacy_discourse.cli
print(*sys.modules)
"""


def test_spacy_finds_the_factories_without_importing_anything_heavy():
    result = subprocess.run([sys.executable, "-c", PROGRAM, *FACTORIES], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    factories, modules = (set(line.split()) for line in result.stdout.splitlines())
    declared = distribution("spacy-discourse").entry_points.select(group="spacy_factories").names
    assert declared == factories == FACTORIES
    heavy = {
        "onnxruntime",
        "sklearn",
        "scipy",
        "matplotlib",
        "torch",
        "transformers",
        "benepar",
        "distributed",
    }
    assert not modules & heavy
