"""A corpus run from start to end: what is left to do, who does it, and in which order it is stored."""

import errno
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from .job import Outcome, identify_model, parse_batch
from .output import OutputFolder
from .settings import Settings
from .source import Document, check_readable, read_documents
from .workers import Workers

# Work is handed out in batches of about a second, whatever the size of a shard.
_BATCH_BYTES = 20_000
# Results are stored in order, so while one worker has a long document the others need this much to do.
_BYTES_AHEAD_A_WORKER = 2_000_000
_LEAST_BYTES_A_DOCUMENT = 200  # an empty document costs time and memory too
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_RESUME = "The same command resumes the run."

Batch = list[Document]


@dataclass
class Tally:
    """How far a run has come. Only `words` leaves out what earlier attempts did."""

    total: int
    resumed: int
    done: int
    failed: int = 0
    words: int = 0
    started: float = field(default_factory=time.perf_counter)

    @property
    def words_a_second(self) -> float:
        return self.words / max(time.perf_counter() - self.started, 1e-9)


def run_corpus(
    source: Path, output: Path, settings: Settings, workers: Workers, report: Callable[[Tally], None]
) -> Tally:
    """Write the shards that `output` still lacks, and call `report` after each document."""
    read = partial(read_documents, source, settings, leave_out=output)
    check_readable(read(), settings)
    folder = OutputFolder(output)
    try:
        with folder.locked():
            # Asking once for each worker makes them all load the pipeline at the same time.
            answers = [workers.submit(identify_model, settings.pipeline) for _ in range(workers.count())]
            model, *_ = [answer.result() for answer in answers]
            total = folder.begin({"INPUT": str(source), "--preset": model, **settings.binding()}, read())
            size = settings.shard_size
            starts = enumerate(range(0, total, size))
            missing = {shard: min(size, total - at) for shard, at in starts if not folder.has_shard(shard)}
            numbered = enumerate(folder.unchanged(read()))
            documents = (document for number, document in numbered if number // size in missing)
            resumed = total - sum(missing.values())
            tally = Tally(total, resumed, done=resumed)
            outcomes = _counted(_Queue(workers, settings, model).parse(documents), tally, report)
            for shard, length in missing.items():
                folder.write_shard(shard, islice(outcomes, length))
            tally.failed = folder.count_failures()
            return tally
    except workers.death:
        raise OSError(
            "A worker died while it loaded the pipeline. Check that it has enough memory."
        ) from None
    except CancelledError:
        raise ConnectionError(f"The cluster went away or dropped the work. {_RESUME}") from None
    except OSError as error:
        if error.errno in _NO_SPACE:
            raise OSError(f"Cannot write to {output}: {error.strerror}. Make room. {_RESUME}") from error
        raise


def _counted(outcomes: Iterable[Outcome], tally: Tally, report: Callable[[Tally], None]) -> Iterator[Outcome]:
    for outcome in outcomes:
        tally.done += 1
        tally.failed += outcome.failed
        tally.words += outcome.words
        report(tally)
        yield outcome


def _weight(documents: Iterable[Document]) -> int:
    return sum(max(len(document.data), _LEAST_BYTES_A_DOCUMENT) for document in documents)


def _batches(documents: Iterable[Document]) -> Iterator[Batch]:
    batch: Batch = []
    weight = 0
    for document in documents:
        batch.append(document)
        weight += _weight([document])
        if weight >= _BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


class _Queue:
    """Keeps the workers busy with a bounded amount of work, and gives back its outcomes in order."""

    def __init__(self, workers: Workers, settings: Settings, model: str) -> None:
        self._workers = workers
        self._settings = settings
        self._model = model
        self._pending: deque[tuple[Batch, Future[list[Outcome]]]] = deque()
        self._pending_weight = 0

    def parse(self, documents: Iterable[Document]) -> Iterator[Outcome]:
        for batch in _batches(documents):
            self._pending.append((batch, self._submit(batch)))
            self._pending_weight += _weight(batch)
            while self._is_full():
                yield from self._take_oldest()
        while self._pending:
            yield from self._take_oldest()

    def _is_full(self) -> bool:
        count = self._workers.count()
        return len(self._pending) > 2 * count and self._pending_weight > count * _BYTES_AHEAD_A_WORKER

    def _submit(self, batch: Batch) -> Future[list[Outcome]]:
        return self._workers.submit(parse_batch, batch, self._settings, self._model)

    def _take_oldest(self) -> list[Outcome]:
        batch, future = self._pending.popleft()
        self._pending_weight -= _weight(batch)
        try:
            return future.result()
        except self._workers.death:
            pass
        # Any batch may be to blame, or none. Only a document that kills a worker while nothing else
        # runs has failed; without this it would end every attempt at the same place.
        wait([future for _, future in self._pending])
        outcomes = [self._parse_alone(document) for document in batch]
        self._pending = deque(
            (later, self._submit(later) if future.exception() else future) for later, future in self._pending
        )
        return outcomes

    def _parse_alone(self, document: Document) -> Outcome:
        try:
            return self._submit([document]).result()[0]
        except self._workers.death:
            return Outcome.failure(document, "The worker died on this document, perhaps for lack of memory.")
