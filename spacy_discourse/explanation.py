"""Why a pipeline decided a relation as it did."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from spacy.language import Language

from .annotation import Relation
from .components.presets import STAGES
from .decoding.mixing import normalised, sigmoid
from .decoding.senses import expert_scores
from .experts.expert import Expert
from .pipeline import stage_of
from .reading import BEFORE, NON_EXPLICIT_TYPES, WIDTH, Link, Reading
from .reading.translate import to_link

MOST_FEATURES = 5


@dataclass(frozen=True)
class Opinion:
    """One expert's view of one decision."""

    stage: str
    task: str
    expert: str
    weight: float
    probability: float | None  # of what was decided; None where the expert abstains
    features: list[tuple[str, float]]


@dataclass(frozen=True)
class Explanation:
    opinions: list[Opinion]
    rules: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        lines = []
        for opinion in self.opinions:
            verdict = "abstains" if opinion.probability is None else f"{opinion.probability:.2f}"
            lines.append(f"{opinion.task:<9} {opinion.expert}: {verdict} (weight {opinion.weight:.2f})")
            lines += [f"{'':<11} {weight:+.2f}  {feature}" for feature, weight in opinion.features]
        return "\n".join([*lines, f"{'rules':<9} {', '.join(self.rules) or 'none fired'}"])


def explain(nlp: Language, relation: Relation) -> Explanation:
    """Each expert's probability for the relation, its heaviest features, and the rules that fired."""
    if relation.doc is None:
        raise ValueError(f"{relation!r} has no place in a text. Pass one of doc._.discourse_relations.")
    first = stage_of(nlp, STAGES[0])
    stages = [stage for kind in STAGES if (stage := first.sibling(kind))]
    for stage in stages:
        stage.check_network()
    reading = first.read(relation.doc)
    if "explained" not in reading.memo:  # deciding again records the rules, once for the whole Doc
        links: list[Link] = []
        for stage in stages:
            links = stage.decide(reading, links)
        reading.memo["explained"] = True
    link = to_link(reading, relation)
    if not (link.connective if link.explicit else link.arg2):
        raise ValueError(f"{relation!r} has no connective or Arg2 to explain it by.")
    opinions = [
        opinion
        for stage in stages
        if (stage.kind != STAGES[3]) == link.explicit
        for opinion in _opinions(stage, reading, link)
    ]
    fired = reading.memo.get("rules", {})
    return Explanation(
        opinions, [rule for (_, rule), changed in fired.items() if (link.explicit, link.anchor) in changed]
    )


def _opinions(stage: Any, reading: Reading, link: Link) -> Iterator[Opinion]:
    for name, expert in stage.panel.experts.items():
        complete = bool(link.arg1 and link.arg2)
        if {"usage": True, "sense": bool(link.senses), "arguments": complete, "type": complete}[expert.task]:
            chance = _probability(expert, reading, link)
            features = [
                (feature, round(float(weight), 3)) for feature, weight in expert.evidence(reading, link)
            ]
            probability = None if np.isnan(chance) else round(float(chance), 4)
            yield Opinion(
                stage.name,
                expert.task,
                name,
                stage.panel.weights[name],
                probability,
                features[:MOST_FEATURES],
            )


def _probability(expert: Expert, reading: Reading, link: Link) -> float:
    if expert.task == "sense":
        return np.exp(expert_scores([expert], link.senses[:1], reading, [link])[0][0, 0])
    scores = expert.score(reading, [link])[0]
    if expert.task == "usage":
        return float(sigmoid(scores))
    if expert.task == "type":
        return np.exp(normalised(scores))[NON_EXPLICIT_TYPES.index(link.type.removesuffix("C"))]
    places = np.array(link.boundaries) - link.anchor + BEFORE
    return np.exp(scores[np.arange(4), places].sum()) if ((places >= 0) & (places < WIDTH)).all() else np.nan
