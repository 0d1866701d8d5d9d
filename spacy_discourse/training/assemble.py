"""Fitting a pipeline's stages over a network."""

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config

from ..components.presets import STAGES
from ..components.stage import Stage
from ..experts.neural.network import Network
from ..lexicon import Lexicon
from ..pipeline import stage_of
from ..reading import Backbone

DEFAULT_STAGES = Path(__file__).with_name("default.cfg")


def assemble(
    network: Network, train: Sequence[Doc], dev: Sequence[Doc], config: Path | None = None
) -> Language:
    nlp = load_model_from_config(load_config(config or DEFAULT_STAGES), auto_fill=True)
    stage_of(nlp, STAGES[0]).backbone = Backbone(Lexicon.bundled(), network)
    for _, stage in nlp.pipeline:
        if isinstance(stage, Stage):
            stage.fit(train, dev)
    return nlp
