"""What the four stages share: presets, saving, fitting, and one reading of each Doc."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotation import Relation
from ..annotation.storage import has_relations
from ..experts.expert import Task
from ..reading import Annotated, Backbone, Link, Reading
from ..reading.plain import plain_copy
from ..reading.translate import annotated
from . import presets
from .panel import LEXICON, Files, Panel, backbone_from_files
from .presets import STAGES

# Stages take one Doc at a time, so the last reading is all that they need to share.
_latest = threading.local()

# spaCy's registry searches the installed entry points at each look-up.
registered = cache(registry.misc.get)


class Stage(Pipe):
    """Proposes candidates, lets its experts score them, decodes, applies its rules and stores the result."""

    kind: ClassVar[str]
    tasks: ClassVar[tuple[Task, ...]]

    def __init__(
        self,
        nlp: Language,
        name: str,
        preset: str,
        experts: dict[str, Any],
        rules: list[str] | None,
        scorer: Callable | None,
        suggester: str | None = None,
    ) -> None:
        if nlp.lang != "en":
            raise ValueError(
                f"{name!r} reads English only, but this pipeline's language is {nlp.lang!r}. "
                'Add it to an English pipeline, such as spacy.blank("en").'
            )
        for key, expert in experts.items():
            if getattr(expert, "task", None) not in self.tasks:
                raise ValueError(
                    f"{name!r} cannot use the expert {key!r}. Give it experts for {', '.join(self.tasks)}."
                )
        for function in [*(rules or ()), *filter(None, [suggester])]:
            registered(function)
        self.nlp, self.name, self.preset, self.scorer = nlp, name, preset, scorer
        self._experts, self._rules, self._suggester = experts, rules, suggester
        self._panel: Panel | None = None
        self._backbone: Backbone | None = None
        # A saved pipeline names its preset but must not read it. While spaCy builds one from a config, it
        # already lists the component, which it does not for `add_pipe`. Reading `nlp.config` resets the list.
        self._restoring = name in nlp._config["nlp"]["pipeline"]
        if not self._restoring:
            presets.stage_folder(preset, self.kind)

    @property
    def panel(self) -> Panel:
        if self._panel is None:
            if self._experts:
                raise ValueError(
                    f"The experts of {self.name!r} are not fitted. Run `spacy train` with a dev corpus in "
                    f"[initialize.components.{self.name}], or leave `experts` out to use the preset's."
                )
            self._restore(presets.preset_files(self.preset, self.kind))
        assert self._panel is not None
        return self._panel

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.panel.labels)

    @property
    def hide_labels(self) -> bool:
        """spaCy asks for labels whenever it reads `nlp.meta`, even before it has loaded our files."""
        if self._panel is not None:
            return False
        return self._restoring or bool(self._experts) or not presets.BUNDLED.is_dir()

    def sibling(self, kind: str) -> Any:
        """The pipeline's stage of a kind, enabled or not, or None."""
        if kind == self.kind:
            return self
        return next((pipe for _, pipe in self.nlp.components if getattr(pipe, "kind", None) == kind), None)

    @property
    def backbone(self) -> Backbone:
        if first := self.sibling(STAGES[0]):
            return first.backbone
        if self._backbone is None:
            self._backbone = backbone_from_files(presets.preset_files(self.preset, STAGES[0]))
        return self._backbone

    def read(self, doc: Doc) -> Reading:
        """The Doc's reading, which the stage before this one has usually made."""
        reading = getattr(_latest, "reading", None)
        if (
            reading is None
            or reading.doc is not doc
            or not self._can_share(reading.backbone)
            or reading.outdated
        ):
            reading = _latest.reading = self._new_reading(doc)
        return reading

    def _can_share(self, other: Backbone) -> bool:
        """A stage that was sourced from another pipeline has its own copy of the same network."""
        own = self.backbone
        if own is other or self.kind == STAGES[0] or not (own.network and other.network):
            return own is other
        return own.network.hash == other.network.hash

    def _new_reading(self, doc: Doc) -> Reading:
        first = self.sibling(STAGES[0])
        return Reading(doc, self.backbone, *((first.paragraphs, first.threads) if first else ()))

    def check_network(self) -> None:
        network = self.backbone.network
        if self.panel.network_hash != (network and network.hash):
            raise ValueError(
                f"{self.name!r} was fitted with another encoder than the one in {STAGES[0]!r}. "
                "Give every stage the same preset, or fit this one again."
            )

    def __call__(self, doc: Doc) -> Doc:
        if self.kind != STAGES[0] and not has_relations(doc):
            raise ValueError(
                f"{self.name!r} needs the connectives that {STAGES[0]!r} finds. Put that stage first with "
                f"nlp.add_pipe({STAGES[0]!r}, before={self.name!r}), or assign doc._.discourse_relations."
            )
        self.check_network()
        self.set_annotations(doc, self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> list[Relation]:
        """All the Doc's relations as this stage would leave them. The Doc is not changed."""
        raise NotImplementedError

    def set_annotations(self, doc: Doc, relations: list[Relation]) -> None:
        doc._.discourse_relations = relations

    def decide(self, reading: Reading, links: list[Link]) -> list[Link]:
        """This stage's links, given the explicit ones so far."""
        raise NotImplementedError

    def corrected(self, reading: Reading, links: list[Link]) -> list[Link]:
        """The links after each rule in turn. The reading remembers which rules changed which."""
        for name in self.panel.rules:
            before, links = links, registered(name)(reading, list(links))
            changed = {(link.explicit, link.anchor) for link in set(links).difference(before)}
            reading.memo.setdefault("rules", {})[self.kind, name] = changed
        return links

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dev: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Fit the experts and tune them on `dev`. Without `dev`, or once fitted, do nothing."""
        if dev is None or (self._experts and self._panel is not None):
            return
        if not self._experts:
            raise ValueError(
                f"{self.name!r} has nothing to fit. Name its experts in [components.{self.name}.experts]."
            )
        self.fit(
            [example.reference for example in get_examples()],
            [example.reference for example in dev(self.nlp)],
        )

    def fit(self, train: Sequence[Doc], dev: Sequence[Doc]) -> None:
        for split, docs in (("training", train), ("dev", dev)):
            if not any(doc._.discourse_relations for doc in docs):
                raise ValueError(
                    f"{self.name!r} found no relations in the {split} corpus. Make it with `spacy-discourse "
                    "convert`, or save its DocBin with store_user_data=True."
                )
        self._prepare(train)
        network = self.backbone.network
        self._panel = Panel(
            self._experts, self._rules or [], self._suggester, network.hash if network else None
        )
        self._fit([annotated(doc, self.backbone) for doc in train])
        # Dev is read as users' text will be: with the network's own sentences, tags and trees.
        self._tune(
            [
                Annotated(Reading(plain_copy(doc), self.backbone), annotated(doc, self.backbone).links)
                for doc in dev
            ]
        )

    def _prepare(self, train: Sequence[Doc]) -> None:
        """Whatever must be learnt before the corpus can be read."""

    def _fit(self, corpus: list[Annotated]) -> None:
        raise NotImplementedError

    def _tune(self, dev: list[Annotated]) -> None:
        raise NotImplementedError

    def _files(self) -> Files:
        return {} if self._experts and self._panel is None else self.panel.to_files()

    def _restore(self, files: Files) -> None:
        if not files:  # saved before it was fitted
            return
        self._panel = Panel.from_files(files)
        self._backbone = backbone_from_files(files) if LEXICON in files else None
        if self._rules is not None:
            self._panel.rules = self._rules
        self._panel.suggester = self._suggester or self._panel.suggester

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        presets.write_files(Path(path), self._files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(presets.read_files(Path(path)))
        return self

    def __reduce__(self) -> tuple:
        state = {**vars(self), "_panel": None, "_backbone": None}
        return _blank, (type(self),), (state, self._files())

    def __setstate__(self, saved: tuple[dict[str, Any], Files]) -> None:
        vars(self).update(saved[0])
        self._restore(saved[1])


def _blank(stage: type[Stage]) -> Stage:
    return stage.__new__(stage)


def forget_reading() -> None:
    _latest.reading = None
