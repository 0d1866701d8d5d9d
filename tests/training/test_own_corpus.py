"""From an invented corpus to trained pipelines, a distilled student and an installed package."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from invented_corpus import UNMARKED, write_corpus, write_encoder
from safetensors.torch import load_file
from typer.testing import CliRunner

import spacy_discourse
from spacy_discourse.cli import app
from spacy_discourse.training import checkpoint, loop
from spacy_discourse.training import train as training
from spacy_discourse.training.corpus import read_docs
from spacy_discourse.training.export import export
from spacy_discourse.training.settings import Settings

CONFIGS = Path(__file__).parents[2] / "configs"
TEXT = "The mason sold the cart forwhy our cook lit the fire. A weaver fed the geese."
EXPECTED = [
    ("Lore.Ground", "The mason sold the cart", "our cook lit the fire"),
    (UNMARKED, "The mason sold the cart forwhy our cook lit the fire", "A weaver fed the geese"),
]


def command(*arguments, fails=False):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def found(nlp):
    return [(r.sense, r.arg1.text, r.arg2.text) for r in nlp(TEXT)._.discourse_relations]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    write_encoder(folder / "encoder")
    for seed, (split, documents) in enumerate({"train": 12, "dev": 3}.items()):
        write_corpus(folder / split, documents, seed)
        source = [folder / split / "gold", "--raw", folder / split / "raw", "--from", "pdtb3"]
        command("convert", *source, "--to", "docbin", "--output", folder / f"{split}.spacy")
    return folder


def toy_settings(work, **changes):
    return {
        "paths.train": str(work / "train.spacy"),
        "paths.dev": str(work / "dev.spacy"),
        "network.encoder": str(work / "encoder"),
        "network.width": 48,
        "network.window": 64,
        "network.margin": 12,
        "training.epochs": 8,
        "training.batch_pieces": 128,
        "training.encoder_rate": 0.003,
        "training.head_rate": 0.005,
        "training.frozen_layers": 0,
    } | {name.replace("__", "."): value for name, value in changes.items()}


def train(work, config, output, fails=False, **changes):
    flags = [f"--{name}={value}" for name, value in toy_settings(work, **changes).items()]
    return command("train", CONFIGS / config, "--output", output, *flags, fails=fails)


@pytest.fixture(scope="module")
def teacher(work):
    train(work, "teacher.cfg", work / "teacher")
    return work / "teacher" / "pipeline"


def test_the_network_learns_the_corpus_s_own_senses_and_connectives(teacher):
    nlp = spacy_discourse.load(teacher)
    assert found(nlp) == EXPECTED
    assert "Craft.Motive" in nlp.get_pipe("connective_sense").labels


@pytest.mark.install
def test_a_trained_pipeline_becomes_an_installed_package(teacher, tmp_path):
    from spacy.cli.package import package

    package(teacher, tmp_path, name="tales", version="1.0.0", create_sdist=False)
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, "--no-deps"]
    subprocess.run([*install, "--target", tmp_path / "site", tmp_path / "en_tales-1.0.0"], check=True)
    assert "spacy-discourse" in next((tmp_path / "site").glob("en_tales*/METADATA")).read_text().replace(
        "_", "-"
    )
    program = (
        "import spacy, sys; doc = spacy.load('en_tales')(sys.argv[1])\n"
        "print(*(relation.sense for relation in doc._.discourse_relations))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", program, TEXT], env=environment, text=True)
    assert printed.split() == [sense for sense, *_ in EXPECTED]


def test_spacy_train_fits_the_papers_experts_on_the_same_corpus(work, tmp_path):
    from spacy.cli.train import train as spacy_train

    paths = {f"paths.{split}": str(work / f"{split}.spacy") for split in ("train", "dev")}
    spacy_train(CONFIGS / "devi2015.cfg", tmp_path, overrides=paths)
    nlp = spacy.load(tmp_path / "model-last")
    nlp.add_pipe("textcat_multilabel").add_label("tale")
    nlp.initialize()
    assert found(nlp) == EXPECTED


def test_a_student_learns_from_the_teacher_s_labels_and_is_pruned_and_finished(work, teacher, tmp_path):
    write_corpus(tmp_path / "text", 20, seed=7)
    texts, labelled = sorted((tmp_path / "text" / "raw").iterdir()), tmp_path / "labelled"
    command("label", teacher, *texts, "--output", labelled, "--words", 300)
    early = {path: path.stat().st_mtime_ns for path in labelled.glob("*.npz")}
    command("label", teacher, *texts, "--output", labelled)
    assert 0 < len(early) < len(list(labelled.glob("*.npz"))) == 20
    assert early == {path: path.stat().st_mtime_ns for path in early}

    train(work, "student.cfg", tmp_path / "student", paths__labelled=labelled, training__epochs=3)
    narrower = {"paths__start_from": tmp_path / "student", "network__keep": 0.7, "training__epochs": 3}
    train(work, "prune.cfg", tmp_path / "pruned", paths__labelled=labelled, **narrower)
    barely = {"training__epochs": 1, "training__encoder_rate": 1e-5, "training__head_rate": 1e-5}
    train(work, "finish.cfg", tmp_path / "final", paths__start_from=tmp_path / "pruned", **barely)
    student, final = (load_file(tmp_path / name / checkpoint.CHECKPOINT) for name in ("student", "final"))
    assert sum(map(torch.numel, final.values())) < sum(map(torch.numel, student.values()))
    assert found(spacy_discourse.load(tmp_path / "final" / "pipeline")) == EXPECTED
    refusal = command("label", tmp_path / "final" / "pipeline", *texts, "-o", labelled, fails=True)
    assert "another teacher's labels" in refusal


@pytest.mark.parametrize("keep", [1.0, 0.7])
def test_a_run_that_was_killed_resumes_to_the_same_weights(work, tmp_path, monkeypatch, keep):
    settings = Settings.read(
        CONFIGS / "network.cfg", toy_settings(work, training__epochs=2, network__keep=keep)
    )
    texts = training.gold_texts(read_docs(work / "dev.spacy"))
    training.train_network(settings, texts, texts, tmp_path / "whole")

    save = checkpoint.save

    def save_and_stop(path, network, optimizer, notes):
        save(path, network, optimizer, notes)
        if notes["step"] == "1":
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(checkpoint, "save", save_and_stop)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            training.train_network(settings, texts, texts, tmp_path / "parts")
    training.train_network(settings, texts, texts, tmp_path / "parts")
    whole, parts = (load_file(tmp_path / name / checkpoint.CHECKPOINT) for name in ("whole", "parts"))
    assert whole.keys() == parts.keys()
    assert all(torch.equal(whole[name], parts[name]) for name in whole)


def test_the_exported_encoder_computes_what_pytorch_does(work, tmp_path):
    changes = toy_settings(work, training__epochs=1, network__quantize=False, network__keep=0.7)
    settings = Settings.read(CONFIGS / "network.cfg", changes)
    texts = training.gold_texts(read_docs(work / "dev.spacy"))
    trainer = training.train_network(settings, texts, texts, tmp_path)
    words = random.Random(0).sample(texts[0].words, 20)
    pieces = trainer.splitter.split(words, [0])
    ids, places = map(torch.from_numpy, trainer.splitter.window(pieces, 0, len(words)))
    padded = torch.cat([ids, torch.zeros(5, dtype=torch.int64)])[None]
    with torch.no_grad():
        vectors, _ = (
            trainer.network.cpu().eval().encoder(padded, places, torch.from_numpy(pieces.shapes), padded != 0)
        )
    np.testing.assert_allclose(export(trainer).encode(words, [0]).vectors, vectors, atol=1e-4)


def test_a_checkpoint_of_other_settings_is_not_overwritten(work, teacher):
    before = (teacher.parent / checkpoint.CHECKPOINT).read_bytes()
    assert "other settings or data" in train(
        work, "teacher.cfg", teacher.parent, fails=True, training__seed=1
    )
    assert (teacher.parent / checkpoint.CHECKPOINT).read_bytes() == before


def test_a_bad_setting_or_missing_corpus_is_named(work, tmp_path):
    assert "training.epochs" in train(work, "network.cfg", tmp_path, fails=True, training__epochs=0)
    assert "absent.spacy" in train(
        work, "network.cfg", tmp_path, fails=True, paths__train=work / "absent.spacy"
    )
