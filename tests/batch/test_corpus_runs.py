import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import psutil
import pytest
import srsly
from distributed import Client, LocalCluster
from typer.testing import CliRunner

from spacy_discourse.batch import job, run
from spacy_discourse.batch.output import OutputFolder
from spacy_discourse.batch.settings import PipelineSettings, Settings
from spacy_discourse.batch.source import Document
from spacy_discourse.batch.workers import DaskWorkers, LocalWorkers
from spacy_discourse.cli import app

TEXT = "The ferry was late because the wind had risen. We waited, but nobody came."
IN_PAIRS = Settings(shard_size=2)
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def workers():
    with closing(LocalWorkers(1)) as pool:
        yield pool


@pytest.fixture
def output(tmp_path):
    return tmp_path / "parsed"


@pytest.fixture
def source(tmp_path):
    return write_corpus(tmp_path / "in.jsonl", 5)


def write_corpus(path, size, padding=0):
    """Padding makes documents large for the batcher, and leaves them quick to parse."""
    srsly.write_jsonl(path, ({"id": n, "text": TEXT, "padding": "x" * padding} for n in range(size)))
    return path


def run_quietly(source, output, workers, settings=IN_PAIRS):
    return run.run_corpus(source, output, settings, workers, lambda tally: None)


def read(output, pattern="*.jsonl"):
    return [
        json.loads(line) for path in sorted(output.glob(pattern)) for line in path.read_bytes().splitlines()
    ]


def ids(output):
    return [record["id"] for record in read(output)]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_shards_hold_what_parse_prints(tmp_path, output, workers):
    folder = tmp_path / "texts"
    folder.mkdir()
    for name, encoding in [("a.txt", "utf-8"), ("b.txt", "utf-16"), ("c.txt", "cp1252")]:
        (folder / name).write_text(f"{TEXT} It’s {name}.", encoding=encoding)
    tally = run_quietly(folder, output, workers)

    printed = CliRunner().invoke(app, ["parse", str(folder), "--format", "jsonl"]).stdout
    assert read(output) == [json.loads(line) for line in printed.splitlines()]
    assert all(record["relations"] for record in read(output))
    assert CliRunner().invoke(app, ["parse", str(output), "--from", "jsonl", "-f", "jsonl"]).stdout == printed
    assert [len(read(output, path.name)) for path in sorted(output.glob("*.jsonl"))] == [2, 1]
    assert (tally.done, tally.failed, tally.words) == (3, 0, 3 * 16)


def test_failures_are_recorded_and_the_exit_status_tells(tmp_path, output):
    source = tmp_path / "in.jsonl"
    lines = ['{"text": "cut of', {"id": "long", "text": TEXT * 2}, {"id": "half", "text": "\ud83d"}]
    lines += [{"id": "good", "text": TEXT, "year": 1999}]
    source.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    result = CliRunner().invoke(app, ["corpus", str(source), "--output", str(output), "--max-length", "99"])

    assert result.exit_code == 3
    assert "4 of 4 documents, 3 failed" in result.stderr and "words a second" in result.stderr
    assert [(record["id"], record["meta"]) for record in read(output)] == [("good", {"year": 1999})]
    broken, long, half = read(output, "*.failures")
    assert broken["id"] == f"{source}:1" and "not valid JSON" in broken["error"]
    assert long["id"] == "long" and "--max-length" in long["error"]
    assert half["source"] == f"{source}:3"


def test_a_finished_run_does_nothing_more_and_remembers_its_failures(source, output, workers):
    source.write_text(source.read_text() + "not JSON\n")
    run_quietly(source, output, workers)
    again = run_quietly(source, output, workers)
    assert (again.resumed, again.words, again.failed) == (6, 0, 1)
    assert ids(output) == [0, 1, 2, 3, 4]


def test_a_run_begun_again_forgets_the_old_failures(source, output, workers):
    source.write_text(source.read_text() + "not JSON\n")
    run_quietly(source, output, workers)
    for shard in output.glob("*.jsonl"):
        shard.unlink()
    assert run_quietly(write_corpus(source, 1), output, workers).failed == 0


@posix_only
@pytest.mark.parametrize("stop", ["kill", "ctrl-c"])
def test_a_stopped_run_leaves_whole_shards_and_no_workers_and_resumes(tmp_path, output, workers, stop):
    source = write_corpus(tmp_path / "in.jsonl", 120, padding=5000)
    command = [sys.executable, "-m", "spacy", "discourse", "corpus", source, "-o", output, "--shard-size=2"]
    command += ["--workers=2"] if stop == "kill" else []
    with psutil.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_until(lambda: any(output.glob("*.jsonl")) or process.poll() is not None)
        children = process.children()
        if stop == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
            assert (process.communicate()[1], process.returncode) == (b"", 130)
        wait_until(lambda: all(map(has_ended, children)))

    finished = len(ids(output))
    assert children and 0 < finished < 120
    assert finished == 2 * len(list(output.glob("*.jsonl")))
    assert run_quietly(source, output, workers).resumed == finished
    assert ids(output) == list(range(120))
    assert not list(output.glob("*.partial"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_stops_the_run_and_it_resumes(source, output, workers):
    output.mkdir()
    (output / "shard-000001.jsonl.partial").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left on device.*resumes"):
        run_quietly(source, output, workers)
    assert ids(output) == [0, 1]
    assert run_quietly(source, output, workers).resumed == 2
    assert ids(output) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda lines: lines[:-1], "in.jsonl:5 is gone"),
        (lambda lines: [*lines, lines[0]], "in.jsonl:6 is new"),
        (lambda lines: [lines[0].replace("ferry", "train"), *lines[1:]], "in.jsonl:1 has other content"),
    ],
)
def test_changed_input_is_refused(source, output, workers, edit, message):
    run_quietly(source, output, workers)
    source.write_text("\n".join(edit(source.read_text().splitlines())))
    with pytest.raises(ValueError, match=message):
        run_quietly(source, output, workers)
    assert ids(output) == [0, 1, 2, 3, 4]


def test_changed_settings_and_weights_are_refused(nlp, tmp_path, source, output, workers):
    run_quietly(source, output, workers)
    with pytest.raises(ValueError, match="--shard-size was 2 and is now 3; --id-field was not given"):
        run_quietly(source, output, workers, Settings(shard_size=3, id_field="id"))

    nlp.to_disk(tmp_path / "own")
    own = replace(IN_PAIRS, pipeline=PipelineSettings(str(tmp_path / "own")))
    with pytest.raises(ValueError, match="--preset was .*weights.* and is now"):
        run_quietly(source, output, workers, own)


def test_a_folder_that_is_not_this_runs_is_left_alone(source, output, workers):
    with pytest.raises(ValueError, match="no readable run.json"):
        run_quietly(source, source.parent, workers)
    with OutputFolder(output).locked(), pytest.raises(ValueError, match="Another run"):
        run_quietly(source, output, workers)
    run_quietly(source, output, workers)
    srsly.write_json(output / "run.json", {"version": 2})
    with pytest.raises(ValueError, match="format version 2"):
        run_quietly(source, output, workers)


def test_a_document_that_kills_its_worker_is_the_only_one_to_fail(tmp_path, output):
    class FragileWorkers(LocalWorkers):
        def submit(self, function, *args):
            fatal = function is job.parse_batch and any(document.line == 2 for document in args[0])
            return super().submit(os._exit, 1) if fatal else super().submit(function, *args)

    source = write_corpus(tmp_path / "in.jsonl", 5, padding=12_000)
    with closing(FragileWorkers(1)) as fragile:
        assert run_quietly(source, output, fragile).failed == 1
    assert ids(output) == [0, 2, 3, 4]
    [failure] = read(output, "*.failures")
    assert failure["source"] == f"{source}:2" and "died" in failure["error"]


def test_only_so_much_of_an_endless_corpus_is_read_ahead(workers, monkeypatch):
    monkeypatch.setattr(run, "_BYTES_AHEAD_A_WORKER", 100_000)
    model = workers.submit(job.identify_model, IN_PAIRS.pipeline).result()
    numbers = count()
    endless = (Document(f"{number}.txt", b"Hello." + b" " * 20_000) for number in numbers)
    outcomes = run._Queue(workers, IN_PAIRS, model).parse(endless)
    assert not any(next(outcomes).failed for _ in range(10))
    assert next(numbers) < 20


def test_a_worker_keeps_none_of_the_words_it_has_seen():
    model = job.identify_model(IN_PAIRS.pipeline)
    strings = job._load(IN_PAIRS.pipeline)[0].vocab.strings
    before = len(strings)
    for number in range(3):
        document = Document("a.txt", f"{TEXT} Zorb{number} left because Quux{number} came.".encode())
        assert not job.parse_batch([document], IN_PAIRS, model)[0].failed
    assert len(strings) == before


def test_a_worker_with_other_weights_is_refused():
    with pytest.raises(ValueError, match="Install the same"):
        job.parse_batch([], IN_PAIRS, "another model")


@posix_only
def test_a_dask_cluster_finishes_the_run_although_a_worker_is_killed(tmp_path, output, workers):
    source = write_corpus(tmp_path / "in.jsonl", 60, padding=10_000)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        pids = client.run(os.getpid)
        killed = []

        class LosesAWorker(DaskWorkers):
            def submit(self, function, *args):
                future = super().submit(function, *args)
                if function is job.parse_batch and args[0][0].line > 30 and not killed:
                    busy = [address for address, tasks in client.processing().items() if tasks]
                    killed.extend(busy[:1])
                    for address in killed:
                        os.kill(pids[address], signal.SIGKILL)
                return future

        with closing(LosesAWorker(cluster.scheduler_address)) as remote:
            tally = run_quietly(source, output, remote)
            wait_until(lambda: len(cluster.scheduler.tasks) < 5)  # results do not pile up on the cluster
        [survivor] = set(pids) - set(killed)
        loads = client.run(lambda: job._load.cache_info().misses, workers=[survivor])

    assert loads == {survivor: 1}
    assert (tally.done, tally.failed) == (60, 0)
    run_quietly(source, tmp_path / "local", workers)
    assert read(output) == read(tmp_path / "local")
