"""Saving, copying and sharing out pipelines and their Docs, and the errors of a wrong set-up."""

import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_discourse
from spacy_discourse.components import presets
from spacy_discourse.components.presets import STAGES
from spacy_discourse.experts.neural.network import Network


def records(doc):
    found = [relation.to_dict() for relation in doc._.discourse_relations]
    assert found
    return found


def texts(doc):
    return [(r.type, r.sense, r.connective.text, r.arg1.text, r.arg2.text) for r in doc._.discourse_relations]


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return folder


@pytest.fixture
def without_bundled(saved, monkeypatch, tmp_path):
    monkeypatch.setattr(presets, "BUNDLED", tmp_path / "gone")


def test_predicted_relations_survive_storing_and_copying(nlp, story):
    doc = nlp(story)
    [binned] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    for copy in (
        binned,
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ):
        assert records(copy) == records(doc)


def test_predicted_relations_survive_joining_slicing_and_merging(nlp, story):
    doc = nlp(story)
    expected = texts(doc)
    assert texts(Doc.from_docs([doc, nlp(story)])) == expected * 2
    last = doc.spans["paragraphs"][-1]
    assert texts(last.as_doc(copy_user_data=True)) == texts(last) != []
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert texts(doc) == expected


@pytest.mark.parametrize("preset", ["nlp", "classic"])
def test_a_second_run_changes_nothing(request, preset, story):
    nlp = request.getfixturevalue(preset)
    doc = nlp(story)
    first = records(doc)
    assert records(nlp(doc)) == first


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_give_the_same_relations(method, story, new_processes_lack_torch):
    program = (
        "import multiprocessing, sys, spacy_discourse\n"
        "multiprocessing.set_start_method(sys.argv[1])\n"
        "for preset in ('default', 'classic'):\n"
        "    nlp, texts = spacy_discourse.load(preset), sys.argv[2].split('\\n\\n')\n"
        "    runs = (nlp.pipe(texts, n_process=n, batch_size=1) for n in (1, 2))\n"
        "    one, two = ([[r.to_dict() for r in d._.discourse_relations] for d in run] for run in runs)\n"
        "    assert one == two and all(one)\n"
    )
    subprocess.run([sys.executable, "-c", program, method, story], check=True, timeout=240)


def test_a_result_does_not_depend_on_the_batch(nlp, story):
    paragraphs = story.split("\n\n")
    alone = [records(nlp(text)) for text in paragraphs]
    assert [records(doc) for doc in nlp.pipe(paragraphs[::-1])][::-1] == alone


def test_the_encoder_runs_once_a_doc(nlp, story, monkeypatch):
    passes, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda *arguments: passes.append(1) or encode(*arguments))
    assert len(list(nlp.pipe(story.split("\n\n")))) == len(passes) == 3


def test_threads_do_not_change_the_result(nlp, story):
    text = "\n\n".join([story] * 8)
    assert records(spacy_discourse.load(threads=3)(text)) == records(nlp(text))


def test_a_saved_pipeline_needs_no_bundled_weights(nlp, story, saved, without_bundled):
    assert records(spacy.load(saved)(story)) == records(nlp(story))
    assert records(spacy_discourse.load(saved, threads=2)(story)) == records(nlp(story))


def test_a_pipeline_is_restored_from_bytes_and_from_a_pickle(nlp, story, without_bundled):
    from_bytes = spacy.util.load_model_from_config(nlp.config, meta=nlp.meta).from_bytes(nlp.to_bytes())
    for copy in (from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert records(copy(story)) == records(nlp(story))


def test_a_saved_pipeline_is_a_preset_for_the_factories(nlp, story, saved, without_bundled):
    other = spacy.blank("en")
    for name in STAGES:
        other.add_pipe(name, config={"preset": str(saved)})
    assert records(other(story)) == records(nlp(story))


def test_stages_can_be_sourced_into_another_pipeline(nlp, story, saved):
    source, other = spacy.load(saved), spacy.blank("en")
    for name in STAGES:
        other.add_pipe(name, source=source)
    assert records(other(story)) == records(nlp(story))


def test_initializing_for_another_component_leaves_the_weights_alone(nlp, story):
    other = spacy_discourse.load()
    other.add_pipe("textcat_multilabel").add_label("travel")
    other.initialize()
    assert records(other(story)) == records(nlp(story))


def test_nlp_evaluate_scores_every_stage(nlp, story):
    gold = nlp(story)
    assert nlp.evaluate([Example(nlp.make_doc(story), gold)])["discourse_all_full_f"] == 1
    gold._.discourse_relations = [r.replace(senses=["Other"]) for r in gold._.discourse_relations]
    scores = nlp.evaluate([Example(nlp.make_doc(story), gold)])
    assert (scores["discourse_connective_f"], scores["discourse_explicit_full_f"]) == (1, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 99}, "format version 99.*Upgrade"), ({"network_hash": "other"}, "another encoder")],
)
def test_a_stage_that_does_not_fit_is_refused(nlp, tmp_path, change, message):
    nlp.to_disk(tmp_path)
    path = tmp_path / "discourse_args" / "panel.json"
    srsly.write_json(path, srsly.read_json(path) | change)
    with pytest.raises(ValueError, match=message):
        spacy.load(tmp_path)("It broke because it fell.")


@pytest.mark.parametrize("stage", STAGES[1:])
def test_a_missing_first_stage_is_named(stage):
    nlp = spacy.blank("en")
    nlp.add_pipe(stage)
    with pytest.raises(ValueError, match=r"nlp.add_pipe\('discourse_connective', before="):
        nlp("It broke because it fell.")


def test_an_unknown_preset_is_named_with_the_known_ones():
    with pytest.raises(ValueError, match="'clasic' is not a preset.*'default' or 'classic'"):
        spacy_discourse.load("clasic")
    with pytest.raises(ValueError, match="'clasic' is not a preset"):
        spacy.blank("en").add_pipe("discourse_connective", config={"preset": "clasic"})


def test_another_language_is_refused():
    with pytest.raises(ValueError, match="English only.*'de'"):
        spacy.blank("de").add_pipe("discourse_connective")


@pytest.mark.parametrize("setting", [{"paragraphs": "line"}, {"threads": 0}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))}=.* Use "):
        spacy_discourse.load(**setting)


def test_a_doc_whose_tokens_were_merged_can_be_saved_and_parsed_again(nlp, story):
    doc = nlp(story)
    groups = {name: [span.text for span in group] for name, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert {name: [span.text for span in group] for name, group in copy.spans.items()} == groups
    assert nlp(doc)._.discourse_relations[0].connective.text == "because"


def test_sourced_and_renamed_stages_are_saved_whole(nlp, story, saved, without_bundled, tmp_path):
    source, other = spacy.load(saved), spacy.blank("en")
    for name in STAGES:
        other.add_pipe(name, name=f"my_{name}", source=source)
    other.to_disk(tmp_path / "other")
    assert records(spacy.load(tmp_path / "other")(story)) == records(nlp(story))


def test_a_sourced_stage_shares_the_encoder_s_pass(story, saved, monkeypatch):
    other = spacy.blank("en")
    other.add_pipe(STAGES[0])
    other.add_pipe(STAGES[1], source=spacy.load(saved))
    passes, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda *arguments: passes.append(1) or encode(*arguments))
    assert other(story)._.discourse_relations[0].sense
    assert len(passes) == 1


def test_paragraphs_set_after_classify_are_honoured(nlp):
    doc = nlp.make_doc("The kitchen was a mess dirty plates covered every surface")
    spacy_discourse.classify(nlp, [(doc[:5], doc[5:])])
    doc.spans["paragraphs"] = [doc[:3], doc[3:]]
    assert nlp(doc)[3].is_sent_start
