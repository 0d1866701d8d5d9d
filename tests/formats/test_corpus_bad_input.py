import re

import pytest
import small_corpora as corpora
from hypothesis import given, settings
from hypothesis import strategies as st
from small_corpora import (
    CORPORA,
    NAME,
    REASON,
    RELATIONS,
    TEXT,
    edit,
    in_words,
    pdtb3_row,
    read,
    run,
    save,
    snapshot,
)
from spacy.tokens import DocBin

from spacy_discourse import convert, read_corpus
from spacy_discourse.formats import WRITE_FORMATS

TEXT_FORMATS = [format for format in CORPORA if format != "docbin"]
GUM_NAME = "GUM_whow_loaf"
SENSE = re.compile(r"(?:Contingency|Expansion|Comparison)\.[\w.-]+", re.IGNORECASE)
UNTIDY = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "senses in capitals": lambda text: SENSE.sub(lambda sense: sense[0].upper() + " ", text).encode(),
}


@pytest.mark.parametrize("change", UNTIDY)
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_untidy_files_read_like_clean_ones(format, change, tmp_path):
    source = CORPORA[format](tmp_path)
    _, clean = read(source, format)
    for path in clean.files:
        if "raw" not in path.relative_to(tmp_path).parts:
            path.write_bytes(UNTIDY[change](path.read_text("utf-8")))
    [doc], report = read(source, format)
    assert (doc.text, in_words(doc), report.notes()) == (TEXT, RELATIONS, clean.notes())


@pytest.mark.parametrize("format", ["pdtb3", "pdtb2", "conll", "jsonl"])
def test_offsets_count_a_raw_texts_bom_and_carriage_returns(format, tmp_path):
    text = "\ufeff" + TEXT.replace("\n", "\r\n")
    [doc], report = read(CORPORA[format](tmp_path, text), format)
    assert (doc.text, in_words(doc), report.notes()) == (text, RELATIONS, [])


@pytest.mark.parametrize("format", ["pdtb3", "pdtb2", "conll", "jsonl"])
def test_a_text_that_changed_after_annotation_is_noticed(format, tmp_path):
    source = CORPORA[format](tmp_path)
    edit(source if format == "jsonl" else source / "raw" / NAME, "Zoë", "So Zoë")
    if format == "conll":
        with pytest.raises(ValueError, match="not at their offsets"):
            read(source, format)
        (source / "parses.json").unlink()
    note = read(source, format)[1].notes()[-1]
    assert "inside a word" in note and note.endswith(": 3")


def test_a_few_conll_words_that_differ_from_the_text_are_counted(tmp_path):
    edit(corpora.conll(tmp_path) / "raw" / NAME, "warm", "cold")
    [note] = read(tmp_path, "conll")[1].notes()
    assert note == "Words of parses.json that differ from the raw text at their offsets: 1"


# The format, its file, a change to it, the line and message of the error, and how many relations survive.
FAULTY_ROWS = [
    ("pdtb3", f"gold/{NAME}", "Implicit" + "|" * 8, "Implicit\n", 3, "has 1 columns", 2),
    ("pdtb3", f"gold/{NAME}", "32..49", "32..4900", 1, "past the end of the text", 2),
    ("pdtb3", f"gold/{NAME}", "32..49", "49..32", 1, "runs backwards", 2),
    ("pdtb3", f"gold/{NAME}", "32..49", "32-49", 1, "not a span such as 12..40", 2),
    ("pdtb3", f"gold/{NAME}", "Implicit", "Implied", 3, "not a relation type", 2),
    ("pdtb3", f"gold/{NAME}", "Implicit|", "Implicit||", 3, "columns seem shifted", 2),
    ("pdtb2", f"pipes/{NAME}.pipe", "Implicit|00|", "Implicit|", 3, "has 47 columns", 2),
    ("pdtb2", f"pipes/{NAME}.pipe", "32..49", "32..4900", 1, "past the end of the text", 2),
    ("gum", f"rst/gdtb/pdtb/gold/00/{GUM_NAME}", "32..49", "32..4900", 1, "past the end of the text", 2),
    ("conll", "relations.json", "[32, 49]", "[32, 4900]", 1, "past the end of the text", 2),
    ("conll", "relations.json", "[32, 49]", '["32", 49]', 1, "not a pair of character offsets", 2),
    ("conll", "relations.json", '"ID": 72,', '"ID": 72', 2, "not valid JSON", 2),
    ("conll", "relations.json", f'"{NAME}", "ID": 73', '"other", "ID": 73', 3, "no raw text named other", 2),
    ("disrpt", "dev.rels", "7-11", "7-1100", 2, "of the document's 25 tokens", 3),
    ("disrpt", "dev.rels", "\t7-11", "", 2, "has 5 tab-separated columns", 3),
    ("disrpt", "dev.rels", "1<2", "2<1", 2, "not 1<2 or 1>2", 3),
    ("disrpt", "dev.rels", f"{NAME}\t1-6", "other\t1-6", 2, "is not in dev.conllu", 3),
]


@pytest.mark.parametrize(("format", "file", "old", "new", "line", "message", "kept"), FAULTY_ROWS)
def test_a_faulty_row_is_named_or_skipped(format, file, old, new, line, message, kept, tmp_path):
    path = edit(CORPORA[format](tmp_path) / file, old, new)
    with pytest.raises(ValueError, match=re.escape(f"{path}, line {line}: ") + ".*" + message) as error:
        read(tmp_path, format)
    [doc], report = read(tmp_path, format, skip_invalid=True)
    assert report.invalid[0] == str(error.value)
    assert len(doc._.discourse_relations) == kept


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Cut sh', "not valid JSON"),
        ('["text"]', "expected a JSON object"),
        ('{"body": "Hello."}', 'needs a "text"'),
        ('{"text": "Hello.", "version": 2}', "pip install -U spacy-discourse"),
        ('{"text": "Hello.", "sentences": [[0, 60]]}', "past the end of the text"),
        (
            '{"text": "Hello.", "relations": [{"type": "EntRel", "arg1": {"offsets": [[0, 60]]}}]}',
            "past the end",
        ),
        ('{"text": "Hello.", "relations": [{"type": "EntRel", "arg1": "Hello"}]}', '"arg1" cannot be'),
        ('{"text": "Hello.", "relations": [{"type": "EntRel"}]}', "no place in the text"),
        ('{"text": "Hello.", "relations": [{"type": "EntRel", "score": NaN}]}', "from 0 to 1"),
        ('{"text": "Hello.", "relations": [{"type": "EntRel", "score": 1%s}]}' % ("0" * 400), "from 0 to 1"),
        ('{"text": "Half an emoji: \\ud83e"}', "half of a character"),
        ('{"text": "Hello.", "id": "\\uD83E"}', "half of a character"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_record_is_named_or_skipped(line, message, tmp_path):
    good = corpora.json_lines([corpora.record()])
    path = save(tmp_path / "a.jsonl", f"{good}{line}\n{good}")
    with pytest.raises(ValueError, match=f"a.jsonl, line 2: .*{message}"):
        read(path, "jsonl")
    docs, report = read(path, "jsonl", skip_invalid=True)
    assert (len(docs), len(report.invalid)) == (2, 1)


@pytest.mark.parametrize(
    ("format", "missing", "message"),
    [
        ("pdtb3", f"raw/{NAME}", f"{NAME}, line 1: there is no raw text named {NAME}"),
        ("pdtb2", f"raw/{NAME}", f"{NAME}.pipe, line 1: there is no raw text named {NAME}"),
        ("conll", f"raw/{NAME}", f"relations.json, line 1: there is no raw text named {NAME}"),
        ("conll", "relations.json", "has no relations.json"),
        ("disrpt", "dev.conllu", "dev.rels: it needs the tokens of dev.conllu or dev.tok"),
        ("gum", f"rst/gdtb/pdtb/raw/00/{GUM_NAME}", f"{GUM_NAME}: the file is missing"),
        ("gum", f"const/{GUM_NAME}.ptb", f"{GUM_NAME}.ptb: the file is missing"),
    ],
)
def test_a_missing_file_is_named(format, missing, message, tmp_path):
    (CORPORA[format](tmp_path) / missing).unlink()
    with pytest.raises(ValueError, match=message):
        read(tmp_path, format)


@pytest.mark.parametrize(
    ("format", "file", "old", "new", "message"),
    [
        ("gum", f"dep/{GUM_NAME}.conllu", "\tbaked\t_", "\tbaked", "conllu, line 4: a token needs"),
        ("gum", f"dep/{GUM_NAME}.conllu", "\tbaked", "\tmade", "the words differ from those in dep/"),
        ("gum", f"const/{GUM_NAME}.ptb", " (. .)", "", "the trees do not fit"),
        ("gum", f"const/{GUM_NAME}.ptb", "(PRP It)", "(PRP It", "ptb: Malformed tree on line 5"),
        ("conll", "parses.json", '"sentences"', '"lines"', f'document {NAME}: .* a list of "sentences"'),
        ("conll", "parses.json", "{", "", "parses.json: not valid JSON"),
        ("disrpt", "dev.rels", "rel_type", "kind", "line 1: the header lacks rel_type"),
    ],
)
def test_a_faulty_file_is_named(format, file, old, new, message, tmp_path):
    edit(CORPORA[format](tmp_path) / file, old, new)
    with pytest.raises(ValueError, match=message):
        read(tmp_path, format)


@pytest.mark.parametrize(
    ("held", "named", "message"),
    [
        ("pdtb2", "pdtb3", "try --from pdtb2"),
        ("pdtb3", "pdtb2", "try --from pdtb3"),
        ("pdtb3", "gum", "is not GUM"),
        ("pdtb3", "jsonl", "has no documents in the jsonl format"),
        ("jsonl", "docbin", "not a DocBin"),
        ("jsonl", "pdtb3", "--raw"),
        ("jsonl", "disrpt", r"\.rels, \.conllu or \.tok"),
        ("docbin", "jsonl", "not valid JSON"),
        ("jsonl", "xml", "Use one of gum, pdtb3"),
    ],
)
def test_naming_the_wrong_format_gets_a_hint(held, named, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(CORPORA[held](tmp_path), named)


def test_a_docbin_saved_without_user_data_is_refused(tmp_path):
    DocBin(docs=[corpora.gold_doc()]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(ValueError, match="store_user_data=True"):
        read(tmp_path, "docbin")


def test_a_docbin_of_unannotated_documents_is_read(tmp_path):
    convert(save(tmp_path / "a.jsonl", '{"text": "Only text."}'), "jsonl", "docbin", tmp_path / "a.spacy")
    assert [doc.text for doc in read(tmp_path / "a.spacy", "docbin")[0]] == ["Only text."]


@pytest.mark.parametrize(("stored", "message"), [((99, ()), "format version 99"), (7, "is damaged")])
def test_a_docbin_whose_records_cannot_be_read_is_named(stored, message, tmp_path):
    doc = corpora.gold_doc()
    doc.user_data.update({key: stored for key in doc.user_data if isinstance(key, tuple)})
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    with pytest.raises(ValueError, match=f"a.spacy: .*{message}"):
        read(tmp_path, "docbin")


def test_an_unknown_sense_is_kept_with_one_warning(tmp_path):
    rows = [
        pdtb3_row(TEXT, "Implicit", [], "shut", arg2, ["Baking.Proof", REASON]) for arg2 in ("If", "warm")
    ]
    for name in ("a", "b"):
        save(corpora.pdtb3(tmp_path, name=name) / "gold" / name, "".join(rows))
    with pytest.warns(UserWarning, match=r"'Baking.Proof' \(4\)") as warned:
        docs = list(read_corpus(tmp_path, "pdtb3", senses="conll"))
    assert len(warned) == 1 and docs[1]._.discourse_relations[1].senses == ("Baking.Proof", REASON)
    assert run("convert", tmp_path, "--from", "pdtb3", "--to", "jsonl").stderr.count("Baking.Proof") == 1


@pytest.fixture
def fails_late(tmp_path):
    for name in ("a", "b", "c"):
        corpora.pdtb3(tmp_path / "corpus", name=name)
    edit(tmp_path / "corpus/gold/b", "32..49", "32..4900")
    (tmp_path / "corpus/raw/c").unlink()
    return tmp_path / "corpus"


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_a_failed_run_writes_and_overwrites_nothing(fails_late, format, exists, tmp_path):
    output = tmp_path / "new/out"
    if exists:
        convert(corpora.jsonl(tmp_path), "jsonl", format, output)
    before = snapshot(tmp_path)
    result = run("convert", fails_late, "--from", "pdtb3", "--to", format, "--output", output)
    assert result.exit_code == 1 and "b, line 1: the span 32..4900" in result.stderr
    assert snapshot(tmp_path) == before


def test_a_failed_run_prints_no_records(fails_late):
    result = run("convert", fails_late, "--from", "pdtb3", "--to", "jsonl")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--skip-invalid" in result.stderr


def test_skip_invalid_goes_on_and_lists_what_it_skipped(fails_late):
    result = run("convert", fails_late, "--from", "pdtb3", "--to", "jsonl", "--skip-invalid")
    row, document, totals = result.stderr.splitlines()
    assert row.startswith(f"Skipped {fails_late / 'gold/b'}, line 1") and "no raw text named c" in document
    assert (result.exit_code, len(result.stdout.splitlines()), totals) == (
        0,
        2,
        "Documents: 2. Relations: 5.",
    )


@pytest.mark.parametrize("format", ["jsonl", "docbin", "pdtb3", "conll"])
def test_output_never_replaces_the_input(format, tmp_path):
    source = CORPORA[format](tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(ValueError, match="would replace the input"):
        convert(source, format, format, source)
    assert snapshot(tmp_path) == before


SCRAPS = [
    "",
    "|",
    "\t",
    "\n",
    "\r",
    "..",
    ";",
    "-",
    "(",
    ")",
    '"',
    "0",
    "9" * 30,
    "null",
    "[]",
    "{}",
    "\0",
    "é",
]


@pytest.mark.parametrize("format", TEXT_FORMATS)
@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_by_name(format, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    source = CORPORA[format](folder)
    path = data.draw(st.sampled_from(sorted(path for path in folder.rglob("*") if path.is_file())))
    text = path.read_bytes().decode()
    start = data.draw(st.integers(0, len(text)))
    save(
        path, text[:start] + data.draw(st.sampled_from(SCRAPS)) + text[start + data.draw(st.integers(0, 9)) :]
    )
    try:
        report = convert(source, format, data.draw(st.sampled_from(WRITE_FORMATS)), folder / "out")
    except ValueError as error:
        assert str(error).startswith(str(folder)) and not (folder / "out").exists()
    else:
        assert report.documents and (folder / "out").exists()
