"""From a config and a corpus to a trained pipeline."""

import random
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..components.presets import STAGES
from ..lexicon import Lexicon
from ..pipeline import load, stage_of
from ..reading import Backbone, Reading
from ..reading.translate import annotated
from ..syntax.sources import upstream_tree
from .assemble import assemble
from .augment import Augmenter
from .checkpoint import CHECKPOINT
from .corpus import read_docs
from .export import export
from .gold import GoldText, inventory_of
from .loop import Trainer
from .settings import Settings
from .targets import Targets, fingerprint, gold_targets
from .teach import read_labelled

PIPELINE = "pipeline"


def train(settings: Settings, output: Path) -> Language:
    """Train the network, or go on from the checkpoint in `output`, then export it and fit the stages."""
    train_docs, dev_docs = read_docs(settings.paths.train), read_docs(settings.paths.dev)
    trainer = train_network(settings, gold_texts(train_docs), gold_texts(dev_docs), output)
    nlp = assemble(export(trainer), train_docs, dev_docs, settings.paths.pipeline)
    nlp.meta["name"] = "discourse_" + "".join(
        c if c.isalnum() else "_" for c in output.resolve().name.lower()
    )
    nlp.to_disk(output / PIPELINE)
    return nlp


def train_network(settings: Settings, texts: list[GoldText], dev: list[GoldText], output: Path) -> Trainer:
    paths, schedule = settings.paths, settings.training
    inventory = inventory_of(texts)
    labelled = read_labelled(paths.labelled, inventory) if paths.labelled else []
    trainer = Trainer(settings, inventory)
    if paths.start_from:
        trainer.start_from(paths.start_from / CHECKPOINT)
    augment = Augmenter(Lexicon.bundled(), schedule.swap_connectives)

    def documents(chance: random.Random) -> Sequence[Targets]:
        return labelled + [gold_targets(augment(text, chance), inventory) for text in texts]

    corpus = fingerprint(
        [[(text.words, repr(text.links)) for text in texts], len(labelled), str(paths.start_from)]
    )
    output.mkdir(parents=True, exist_ok=True)
    trainer.run(documents, [gold_targets(text, inventory) for text in dev], corpus, output / CHECKPOINT)
    return trainer


def gold_texts(docs: Sequence[Doc]) -> list[GoldText]:
    """The bundled network supplies the sentences, tags and trees that a corpus lacks."""
    backbone = Backbone(Lexicon.bundled())
    if not all(_has_syntax(Reading(doc, backbone)) for doc in docs):
        backbone.network = stage_of(load(), STAGES[0]).backbone.network
    documents = (annotated(doc, backbone) for doc in docs)
    return [GoldText.of(document) for document in documents if len(document.reading)]


def _has_syntax(reading: Reading) -> bool:
    doc = reading.doc
    if not (reading.has_own_sentences and all(doc[token].tag for token in reading.tokens)):
        return False
    return all(upstream_tree(doc, reading.tokens[start:end], start) for start, end in reading.sentences)
