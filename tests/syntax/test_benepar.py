"""Tests against the real library, on tiny models that are trained here to know three sentences."""

import pickle
import shutil
import string
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_discourse.cli import app
from spacy_discourse.components.benepar import repair_benepar
from spacy_discourse.syntax import Tree
from spacy_discourse.syntax.sources import adopt_benepar_trees, store_tree, upstream_tree

pytest.importorskip("benepar", reason='needs: pip install "spacy-discourse[benepar]"')
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")  # from benepar's own decoder

TREES = {
    "We left because it rained.": "(S (NP (PRP We)) (VP (VBD left) "
    "(SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .))",
    "The dog hoped to stay.": "(S (NP (DT The) (NN dog)) "
    "(VP (VBD hoped) (S (VP (TO to) (VP (VB stay))))) (. .))",
    "Bad luck!": "(NP (JJ Bad) (NN luck) (. !))",
}
TEXT = " ".join(TREES)
LEARNT = [Tree.parse(tree).brackets() for tree in TREES.values()]
STAGES = ("discourse_connective", "connective_sense", "discourse_args", "implicit_relations")


def with_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


def pipeline(model, factory="discourse_benepar"):
    nlp = with_sentences()
    nlp.add_pipe(factory, config={"model": str(model)})
    return nlp


def trees(doc):
    words = [[token.i for token in sentence if not token.text.isspace()] for sentence in doc.sents]
    return [upstream_tree(doc, tokens, 0) for tokens in words if tokens]


def brackets(doc):
    return [tree and tree.brackets() for tree in trees(doc)]


def with_flat_trees(doc):
    for sentence in doc.sents:
        store_tree(sentence, Tree.parse(f"(X {'(NN x)' * len(sentence)})"))
    return doc


def tiny_encoder(kind):
    words = sorted(set(TEXT.replace(".", "").replace("!", "").split()))
    letters = string.ascii_letters + string.punctuation
    if kind == "t5":
        pieces = ["<pad>", "</s>", "<unk>", "▁", *letters, *("▁" + word for word in words)]
        tokenizer = transformers.T5Tokenizer([(p, -1.0) for p in pieces], extra_ids=0, model_max_length=64)
        config = transformers.T5Config(
            vocab_size=len(pieces), d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2
        )
    else:
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words]
        numbers = {piece: i for i, piece in enumerate(pieces)}
        tokenizer = transformers.BertTokenizer(numbers, do_lower_case=False, model_max_length=64)
        config = transformers.BertConfig(
            vocab_size=len(pieces),
            hidden_size=32,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=32,
        )
    return tokenizer, transformers.AutoModel.from_config(config)


def trained(kind, folder):
    torch.manual_seed(0)
    for part in tiny_encoder(kind):
        part.save_pretrained(folder / "encoder")
    doc = with_sentences()(TEXT)
    for sentence, tree in zip(doc.sents, TREES.values(), strict=True):
        store_tree(sentence, Tree.parse(tree))
    corpus = str(folder / "trees.spacy")
    DocBin(docs=[doc], store_user_data=True).to_disk(corpus)
    arguments = [
        corpus,
        corpus,
        str(folder / "model"),
        "--encoder",
        str(folder / "encoder"),
        "--epochs",
        "40",
    ]
    result = CliRunner().invoke(app, ["train-benepar", *arguments], catch_exceptions=False)
    assert ": 100.0\n" in result.output, result.output
    shutil.rmtree(folder / "encoder")
    return folder / "model"


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return trained("t5", tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return trained("bert", tmp_path_factory.mktemp("bert"))


@pytest.fixture(params=["t5", "bert"])
def model(request):
    return request.getfixturevalue(request.param)


def test_a_saved_model_gives_the_trees_and_tags_it_learnt(model):
    doc = pipeline(model)(TEXT)
    assert brackets(doc) == LEARNT
    assert [leaf.label for leaf in trees(doc)[2].leaves()] == ["JJ", "NN", "."]


def test_start_and_stop_tokens_are_where_benepar_trained_them(model):
    from spacy_discourse.training.benepar_model import load_parser

    # BERT reads [CLS] We left [SEP], and T5's decoder reads <pad> We left </s>.
    encoded = load_parser(str(model)).retokenizer(["We", "left"], [True, False])
    assert encoded["words_from_tokens"] == [0, 1, 2, 3]


def test_training_sees_the_scores_that_benepar_itself_gives(model, monkeypatch):
    from spacy_discourse.training import benepar

    monkeypatch.setattr(benepar, "has_bfloat16", lambda device: False)
    parser = benepar.load_parser(str(model))
    batch = [
        benepar._example(parser, benepar.encode(parser, sentence), tree)
        for sentence, tree in benepar.read_trees(model.parent / "trees.spacy")[1:]
    ]
    spans, tags = benepar._scores(parser, batch)
    charts, tag_rows = parser(parser.pad_encoded([example.encoded for example in batch]))
    theirs = [
        (chart[e.spans[0], e.spans[1] - 1], row[: len(e.tags)])
        for chart, row, e in zip(charts, tag_rows, batch, strict=True)
    ]
    for ours, parts in zip((spans, tags), zip(*theirs, strict=True), strict=True):
        torch.testing.assert_close(ours, torch.cat(parts), atol=1e-3, rtol=1e-3)


def test_an_old_bert_checkpoint_loads(bert, tmp_path):
    old = shutil.copytree(bert, tmp_path / "old")
    weights = torch.load(old / "benepar_model.bin")
    weights["pretrained_model.embeddings.position_ids"] = torch.arange(512)[None]
    torch.save(weights, old / "benepar_model.bin")
    assert brackets(pipeline(old)(TEXT)) == LEARNT


def test_whitespace_is_no_leaf(model):
    assert brackets(pipeline(model)("\n " + TEXT.replace(" ", " \n ") + " \n\n")) == LEARNT


@pytest.mark.parametrize("text", ["", " \n", "\x00", "We left \u200d", "We \x07 left \ufffd\x00", "猫 🐈"])
def test_odd_text_gets_trees(model, text):
    doc = pipeline(model)(text)
    assert [tree.end for tree in trees(doc)] == ([len(doc)] if text.strip() else [])


@pytest.mark.parametrize("n_words", [70, 600])
def test_a_long_sentence_warns_and_spares_the_others(t5, n_words):
    nlp = pipeline(t5)
    doc = with_flat_trees(with_sentences()("dog " * n_words + "left. " + TEXT))
    with pytest.warns(UserWarning, match=f"{n_words + 2} words .* too long"):
        assert brackets(nlp(doc)) == [None, *LEARNT]


def test_the_docs_own_tags_are_kept_and_used(t5):
    nlp = pipeline(t5)
    doc = nlp(Doc(nlp.vocab, ["Bad", "luck", "!"], tags=["NNP", "NNP", "SYM"]))
    assert (
        [token.tag_ for token in doc]
        == [leaf.label for leaf in trees(doc)[0].leaves()]
        == ["NNP", "NNP", "SYM"]
    )


def test_runs_in_inference_mode(t5):
    with torch.inference_mode():
        assert brackets(pipeline(t5)(TEXT)) == LEARNT


def test_docs_and_the_pipeline_serialize(t5, tmp_path):
    nlp = pipeline(t5)
    nlp.to_disk(tmp_path)
    docs = [
        spacy.load(tmp_path)(TEXT),
        pickle.loads(pickle.dumps(nlp))(TEXT),
        *nlp.pipe([TEXT] * 2, n_process=2),
    ]
    stored = DocBin(store_user_data=True).from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    assert [brackets(doc) for doc in stored.get_docs(Vocab())] == [LEARNT] * 4


def test_decodes_as_benepars_own_component_does(model):
    repair_benepar()
    text = "The dog left because We hoped to stay. We rained. The dog hoped it left."
    theirs = pipeline(model, "benepar")(text)
    adopt_benepar_trees(theirs)
    for our_tree, their_tree in zip(trees(pipeline(model)(text)), trees(theirs), strict=True):
        # We always give a sentence a top bracket.
        assert set(our_tree.brackets()[1:]) <= set(their_tree.brackets()) <= set(our_tree.brackets())


def test_benepars_own_trees_win_serialize_and_stay_readable(t5):
    repair_benepar()
    nlp = pipeline(t5, "benepar")
    doc = Doc(nlp.vocab).from_bytes(nlp(with_flat_trees(with_sentences()(TEXT))).to_bytes())
    adopt_benepar_trees(doc)
    assert brackets(doc) == LEARNT
    assert [sentence._.parse_string for sentence in doc.sents] == list(TREES.values())


def test_benepars_object_is_adopted_without_the_repair(t5):
    from benepar.integrations.spacy_extensions import NOT_PARSED_SENTINEL

    repair_benepar()
    nlp = pipeline(t5, "benepar")
    Doc.set_extension("_constituent_data", default=NOT_PARSED_SENTINEL, force=True)
    doc, unparsed = nlp(TEXT), with_sentences()(TEXT)
    assert unparsed._._constituent_data is NOT_PARSED_SENTINEL
    adopt_benepar_trees(doc)
    adopt_benepar_trees(unparsed)
    assert brackets(Doc(Vocab()).from_bytes(doc.to_bytes())) == LEARNT
    assert brackets(Doc(Vocab()).from_bytes(unparsed.to_bytes())) == [None] * 3


def with_stages(nlp):
    for stage in STAGES:
        nlp.add_pipe(stage, config={"preset": "classic"})
    return nlp


@pytest.mark.parametrize("factory", ["discourse_benepar", "benepar"])
def test_the_stages_read_benepars_trees(t5, factory):
    repair_benepar()
    # The tiny model's tree for words that it never saw is not the bundled parser's.
    text = "We left because it rained. Most of the older fans walked home."
    parsed = pipeline(t5, factory)(text)
    adopt_benepar_trees(parsed)
    seen = []
    for nlp in (with_stages(pipeline(t5, factory)), with_stages(with_sentences())):
        doc = nlp(text)
        assert doc._.discourse_relations[0].connective.text == "because"
        seen.append(nlp.get_pipe(STAGES[0]).read(doc).tree(1).brackets())
    assert seen[0] == [(start + 6, end + 6, label) for start, end, label in brackets(parsed)[1]] != seen[1]


def test_the_first_stage_splits_sentences_for_benepar_and_parses_what_is_too_long(t5):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_benepar", config={"model": str(t5)})
    long = f"The match was cancelled because the {'big, ' * 40}old pitch had flooded."
    with pytest.warns(UserWarning, match="too long for benepar"):
        doc = with_stages(nlp)(f"We left because it rained.\n\n{long}")
    assert brackets(doc) == [LEARNT[0], None]
    assert [r.connective.text for r in doc._.discourse_relations if r.type == "Explicit"] == ["because"] * 2


def test_a_doc_without_sentences_needs_the_first_stage(t5):
    nlp = spacy.blank("en")
    nlp.add_pipe("discourse_benepar", config={"model": str(t5)})
    with pytest.raises(ValueError, match="Add discourse_connective after"):
        nlp(TEXT)


def test_a_missing_model_names_the_download(tmp_path):
    with pytest.raises(OSError, match=r"benepar.download\('benepar_absent'\)"):
        pipeline("benepar_absent")
    with pytest.raises(OSError, match="lacks config.json and benepar_model.bin"):
        pipeline(tmp_path)


def test_a_missing_extra_names_the_install_and_torch_waits_until_then():
    script = (
        "import sys, spacy, spacy_discourse.components.benepar\n"
        "print('benepar' in sys.modules, 'transformers' in sys.modules)\n"
        "sys.modules['benepar'] = None\n"
        "spacy.blank('en').add_pipe('discourse_benepar')"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "False False\n"
    assert 'pip install "spacy-discourse[benepar]"' in result.stderr.splitlines()[-1]


def test_resuming_keeps_what_was_learnt(t5, tmp_path):
    corpus, model = str(t5.parent / "trees.spacy"), shutil.copytree(t5, tmp_path / "model")
    result = CliRunner().invoke(
        app, ["train-benepar", corpus, corpus, str(model), "--resume", "--epochs", "1"]
    )
    assert result.exit_code == 0, result.output
    assert brackets(pipeline(model)(TEXT)) == LEARNT


def test_training_on_a_corpus_without_trees_is_refused(tmp_path):
    corpus = str(tmp_path / "bare.spacy")
    DocBin(docs=[with_sentences()(TEXT)], store_user_data=True).to_disk(corpus)
    result = CliRunner().invoke(app, ["train-benepar", corpus, corpus, str(tmp_path / "model")])
    assert result.exit_code == 1
    assert "holds no trees" in result.output
