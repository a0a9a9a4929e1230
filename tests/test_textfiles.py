import random
import subprocess
import sys

import pytest

from tagger.errors import InputError, UsageError
from tagger.files.repair import repair
from tagger.files.text import decode, decode_prose, read_text, read_word_list
from tests.reading import read_items

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["café", "é", "joy\n", "Zoë’s “naïve” – £5", "été à Noël", "“CAFÉ”"])
def test_every_usual_encoding_gives_the_same_text(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("times", [1, 40_001])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I don’t feel happy", "cp1252"),
        ("We paid €20. Zoë was glad.", "cp1252"),
        ("È una bella giornata", "cp1252"),
        ("Our café wasn’t open, so we weren’t glad and didn’t stay. I’m sorry.", "mac-roman"),
        ("Сегодня я очень счастлив", "cp1251"),
        ("Сегодня я очень счастлив", "utf-16-le"),
        ("Dziękuję, jestem bardzo szczęśliwy", "cp1250"),
        ("今日はとても嬉しいです", "cp932"),
        ("我今天非常高兴，天气很好", "gbk"),
    ],
)
def test_code_pages_are_told_apart(text, encoding, times):
    text = f"{text}\n" * times
    is_same = decode(text.encode(encoding), "f") == text
    assert is_same


@pytest.mark.parametrize(("name", "encoding"), [("macroman.csv", "mac-roman"), ("cp1251.txt", "cp1251")])
def test_real_files_in_other_code_pages(shared, name, encoding):
    path = shared / "faults" / name
    assert read_text(path) == path.read_text(encoding)


def test_a_stray_nul_is_a_space():
    assert decode(b"plain words " * 9 + b"a\0b", "f").endswith(" a b")


def test_line_ends_are_unified():
    assert decode(b"a\r\nb\rc\n", "f") == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("start", [2**18 - 4, 2**19 + 5])
def test_the_first_accent_may_come_late_or_on_a_boundary(encoding, start):
    text = ("plain text\n" * 60_000)[:start] + "café, crème"
    assert decode(text.encode(encoding), "f") == text


def test_damaged_utf8_is_not_read_as_another_encoding():
    with pytest.raises(InputError, match="f: line 2 has bytes that do not fit"):
        decode("déjà vu à côté\n".encode() + b"\xff", "f")


@pytest.mark.parametrize(
    "data",
    [random.Random(1).randbytes(2000), bytes(64), b"abc\0def\n"],
    ids=["noise", "zeros", "one NUL"],
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="f: is binary, or not text in"):
        decode(data, "f")


def test_the_size_limit_is_named(tmp_path):
    path = tmp_path / "large.txt"
    with path.open("wb") as stream:
        stream.truncate(100_000_001)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_text(path)


@pytest.mark.parametrize(("content", "cause"), [(None, "no such file"), (b"", "empty"), (b" \r\n", "empty")])
def test_an_unusable_file_is_named_with_its_cause(tmp_path, content, cause):
    path = tmp_path / "a.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.txt: .*{cause}"):
        read_items(path)


@pytest.mark.parametrize("misread", ["cp1252", "latin-1", "mac-roman"])
def test_mojibake_is_repaired_line_by_line(misread):
    text = "We weren’t at the café"
    assert repair(f"Zoë\n{text.encode().decode(misread)}") == f"Zoë\n{text}"


@pytest.mark.parametrize("text", ["“Ｗide” ﬁne e\u0301 &amp", "R&D; Q&A", "AÇÃO É", "a\x1b[1m b", "Рёв"])
def test_sound_text_stays_as_written(text):
    assert repair(text) == text


def test_entities_wait_where_markup_has_yet_to_be_parsed():
    assert decode_prose(b"<p>&lt;3 isn&#39;t", "f").text == "<p><3 isn't"
    assert decode_prose(b"<p>&lt;3", "f", entities=False).text == "<p>&lt;3"


def test_sound_text_costs_no_import_of_ftfy():
    program = "import sys, tagger.files.text as t; t.decode_prose('Zoë’s café & “größe”'.encode(), 'f')"
    subprocess.run([sys.executable, "-c", f"{program}; assert 'ftfy' not in sys.modules"], check=True)


def test_an_encoding_is_given_or_its_guess_is_told():
    data = "好".encode("gbk")
    assert decode_prose(data, "f", "GBK") == ("好", None)
    assert decode_prose(data, "f").guessed
    assert decode_prose("好".encode("utf-8-sig"), "f", "gbk") == ("好", None)
    with pytest.raises(UsageError, match="'base64' is no known encoding"):
        decode_prose(data, "f", "base64")


def test_word_list(tmp_path):
    path = tmp_path / "ignore.txt"
    path.write_text("```\n# the family\n Joy \n\nMr  Gross\n#blessed\nJoy\n```", encoding="utf-16")
    assert read_word_list(path) == ("Joy", "Mr Gross", "#blessed")


def test_a_text_of_many_blocks_is_repaired_and_its_lines_counted(monkeypatch):
    monkeypatch.setattr("tagger.files.text._PROSE_BLOCK", 7)
    data = "donâ€™t &amp; 😀\r\n".encode() * 30
    assert decode_prose(data, "f").text == "don’t & 😀\n" * 30
    with pytest.raises(InputError, match="line 31 has bytes"):
        decode_prose(data + b"\xff", "f", "utf-8")


def test_escaped_markup_at_the_start_of_plain_text_stays_text(tmp_path):
    (tmp_path / "a.txt").write_text("&lt;p&gt;is a tag")
    assert [item.text for item in read_items(tmp_path / "a.txt")] == ["<p>is a tag"]
