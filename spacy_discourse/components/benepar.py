"""A component that gives each sentence benepar's tree, for the four stages to read."""

import multiprocessing
import warnings
from importlib import import_module
from types import ModuleType
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..syntax.sources import forget_trees, store_tree


@Language.factory(
    "discourse_benepar",
    default_config={"model": "benepar_en3", "threads": 1},
    assigns=["token.is_sent_start"],
)
def make_benepar_parser(nlp: Language, name: str, model: str, threads: int) -> "BeneparParser":
    return BeneparParser(nlp, name, model, threads)


def repair_benepar() -> None:
    """Let benepar's own `benepar` component load under transformers 5, and its Docs serialize."""
    import_benepar().repair()


def import_benepar() -> ModuleType:
    """Our adapter, which brings in torch."""
    try:
        return import_module("..training.benepar_model", __package__)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"benepar cannot run without the module {error.name!r}. "
            'Install it with: pip install "spacy-discourse[benepar]"',
            name=error.name,
        ) from error


class BeneparParser:
    """Stores the trees as plain data, in place of any others. Tokens and tags stay as they are."""

    def __init__(self, nlp: Language, name: str, model: str, threads: int = 1) -> None:
        if threads < 1:
            raise ValueError(f"[{name}] threads is {threads}. It must be 1 or more.")
        self.nlp = nlp
        self.name = name
        self.model = model
        self.threads = threads
        self._parser = import_benepar().load_parser(model)

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker loads the model for itself."""
        return {**vars(self), "_parser": None}

    def __call__(self, doc: Doc) -> Doc:
        adapter = import_benepar()
        first_stage = self._first_stage()
        if not doc.has_annotation("SENT_START"):
            if first_stage is None:
                raise ValueError(
                    f"[{self.name}] The Doc has no sentences. Add discourse_connective after this "
                    "component, or a sentencizer, senter or parser before it."
                )
            first_stage.segment(doc)
        sentences = list(adapter.sentences_of(doc, first_stage.paragraphs if first_stage else "blank_line"))
        # OpenMP's threads hang in a forked worker.
        with adapter.torch_threads(1 if multiprocessing.parent_process() else self.threads):
            if self._parser is None:
                self._parser = adapter.load_parser(self.model)
            trees = adapter.parse(self._parser, sentences)
        forget_trees(doc)
        for sentence, tree in zip(sentences, trees, strict=True):
            span = doc[sentence.tokens[0] : sentence.tokens[-1] + 1]
            if tree is None:
                warnings.warn(
                    f"[{self.name}] The sentence of {len(sentence.words)} words that begins "
                    f"{span.text[:40]!r} is too long for benepar. The bundled parser will parse it.",
                    stacklevel=2,
                )
                continue
            for leaf, token in zip(tree.leaves(), sentence.tokens, strict=True):
                leaf.label = doc[token].tag_ or leaf.label
            store_tree(span, tree, sentence.tokens)
        return doc

    def _first_stage(self) -> Any:
        for name, component in self.nlp.components:
            if self.nlp.get_pipe_meta(name).factory == "discourse_connective":
                return component
        return None
