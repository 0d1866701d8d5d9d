import pytest

from spacy_discourse.formats.text import read_text, text_files

TEXTS = [
    "",
    "é",
    "It’s",
    "£5 é",
    "½ ¾ ± © ® ™ §§§",
    "He was€ to step down",
    "“No,” she said — because the café had shut.\r\nSo we left.\r",
    "The page said charset=windows-1252, which was naïve.",
    "Plain words. " * 2000 + "It’s late. " + "More words. " * 2000,
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text[:12]))
def test_the_usual_encodings_give_the_same_text(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_big_endian_utf16():
    assert read_text("\ufeffIt’s 😀".encode("utf-16-be")) == "It’s 😀"


def test_a_named_encoding_overrides_the_guess():
    assert read_text("Łódź".encode("cp1250"), "cp1250") == "Łódź"
    assert read_text("Hi".encode("utf-16-le"), "utf-16-le") == "Hi"
    assert read_text("Hi".encode("utf-8-sig"), "utf-8") == "Hi"


@pytest.mark.parametrize(
    "data, encoding, message",
    [
        (b"%PDF-1.7\n1 0 obj", None, "a.txt is a PDF file, not plain text"),
        (b"PK\x03\x04\x14\x00", "utf-8", "Word.*not plain text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", None, "Word.*not plain text"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", None, "not plain text"),
        ("No byte order mark".encode("utf-16-le"), None, "--encoding utf-16-le"),
        (b"Padded.\0\0", None, "a.txt has NUL bytes"),
        (b"caf\xe9", "utf-8", "a.txt is not in utf-8"),
        (b"text", "klingon", "Unknown encoding 'klingon'"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, data, encoding, message):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        read_text(tmp_path / "a.txt", encoding)


def test_files_come_as_given_and_folders_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["z.log", "in/b.TXT", "in/a/c.md", "in/._b.txt", "in/.git/d.txt", "in/e.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert list(text_files(["./z.log", "in"])) == ["./z.log", "in/a/c.md", "in/b.TXT"]


def test_a_missing_path_and_a_folder_without_text_are_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere does not exist"):
        list(text_files([tmp_path / "nowhere"]))
    with pytest.raises(ValueError, match="no file that ends in .txt"):
        list(text_files([tmp_path]))
