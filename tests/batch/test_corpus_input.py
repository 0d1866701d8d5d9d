import gzip
import json

import pytest

from spacy_discourse.batch.settings import PipelineSettings, Settings
from spacy_discourse.batch.source import check_readable, read_documents

RECORDS = [
    {"id": 7, "text": "The café shut, so we didn’t stay.", "weight": 0.1234567890123456, "serial": 10**30},
    {"id": "b", "text": "One line\nand another."},
]
DECODED = [
    (7, "The café shut, so we didn’t stay.", {"weight": 0.1234567890123456, "serial": 10**30}),
    ("b", "One line\nand another.", {}),
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def documents(source, **settings):
    return read_documents(source, Settings(**settings), leave_out=source / "parsed")


def decoded(source, **settings):
    return [document.decode(Settings(**settings)) for document in documents(source, **settings)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n \n"])
@pytest.mark.parametrize("name", ["in.jsonl", "IN.JSONL.GZ"])
def test_jsonl_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end, name):
    data = line_end.join(LINES).encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("GZ") else data)
    assert decoded(tmp_path / name) == DECODED


def test_jsonl_in_a_named_encoding(tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(LINES), encoding="mac-roman")
    assert decoded(tmp_path / "in.jsonl", encoding="mac-roman") == DECODED


def test_fields_can_be_named_and_a_record_without_an_id_gets_its_place(tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text('\n{"url": "u", "body": "Hello."}\n')
    assert decoded(source, text_field="body", id_field="url") == [("u", "Hello.", {})]
    assert decoded(source, text_field="body") == [(f"{source}:2", "Hello.", {"url": "u"})]


def test_a_parsed_record_keeps_only_its_meta(tmp_path):
    record = {"version": 1, "id": "a", "meta": {"year": 1999}, "text": "Hello.", "relations": []}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    assert decoded(tmp_path / "in.jsonl") == [("a", "Hello.", {"year": 1999})]


def test_a_folder_gives_its_text_and_jsonl_files_but_not_the_output_inside_it(tmp_path):
    (tmp_path / "parsed").mkdir()
    (tmp_path / "parsed" / "shard-000000.jsonl").write_text(LINES[0])
    (tmp_path / "a.txt").write_text("Hello.")
    (tmp_path / "b.jsonl").write_text("\n".join(LINES), encoding="utf-8")
    assert decoded(tmp_path) == [(str(tmp_path / "a.txt"), "Hello.", {}), *DECODED]


def test_a_file_far_past_the_limit_is_not_even_read(tmp_path):
    (tmp_path / "a.txt").write_text("word " * 100)
    [document] = documents(tmp_path, pipeline=PipelineSettings(max_length=10))
    assert not document.data
    assert "--max-length" in document.unreadable


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("in.jsonl", b'{"body": "Hello."}', r"no field 'text', only \['body'\]. Set --text-field"),
        ("in.jsonl", b'{"text": null}', "not a string"),
        ("in.jsonl", rb'{"text": "Cut \ud83d"}', "in.jsonl:1 has half of a character"),
        ("in.json", b'[{"text": "Hello."}]', "expected a JSON object"),
        ("in.csv", b"id,text\n1,Hello.", "in.csv:1: not valid JSON"),
        ("in.pdf", b"%PDF-1.7\n\xff\xfe", "not plain text"),
        ("in.jsonl", b"\n", "no documents"),
        ("in.jsonl.gz", gzip.compress(b'{"text": "Hello."}')[:-12], "not a whole gzip file"),
        ("in.jsonl.gz", b'{"text": "Hello."}', "not a whole gzip file"),
    ],
)
def test_input_of_the_wrong_kind_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        check_readable(documents(tmp_path / name), Settings())
