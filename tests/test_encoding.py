import gzip
import io

import pytest

from anaphor import AnaphorError
from anaphor.documents.encoding import decode_lines, read_lines, read_text

TEXT = "Café “one”\r\ntwo\r\n"


@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_as_people_save_it(tmp_path, codec):
    (tmp_path / "a").write_bytes(TEXT.encode(codec))
    (tmp_path / "a.GZ").write_bytes(gzip.compress(TEXT.encode(codec)))
    assert read_text(tmp_path / "a") == read_text(tmp_path / "a.GZ") == TEXT


def test_a_named_encoding_wins(tmp_path):
    (tmp_path / "a").write_bytes("Győr".encode("cp1250"))
    assert read_text(tmp_path / "a", "cp1250") == "Győr"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\u2028b\x85c\rd\ne", ["a\u2028b\x85c\rd", "e"]),
        ("a\rb\r", ["a", "b"]),
        ("\n\n", ["", ""]),
        ("", []),
    ],
)
def test_what_ends_a_line(tmp_path, text, lines):
    (tmp_path / "a").write_bytes(text.encode())
    assert read_lines(tmp_path / "a") == lines


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pipe_may_deliver_a_byte_at_a_time(codec):
    class Trickle(io.BytesIO):
        def read1(self, size=-1):
            return super().read1(1)

    groups = decode_lines(Trickle(TEXT.encode(codec)), "pipe")
    assert list(groups) == [["Café “one”\r\n"], ["two\r\n"]]


@pytest.mark.parametrize(
    ("name", "content", "encoding", "message"),
    [
        ("a", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "a binary file"),
        ("a", b"%PDF-1.4\nplain so far", None, "a binary file"),
        ("a", bytes(range(256)), None, "a binary file"),
        ("a", "é\n".encode() + "é\n".encode("cp1252"), None, "a:2: the file is neither"),
        ("a", "é\n".encode("cp1252") + "é\n".encode(), None, "a:2: the file is neither"),
        ("a", b"ok\n\xff\n", "utf-8", "a:2: not valid utf-8"),
        ("a", b"ok", "base64", "unknown encoding"),
        ("a.gz", gzip.compress(b"some text")[:-9], None, "can't read"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, name, content, encoding, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AnaphorError, match=message):
        read_text(tmp_path / name, encoding)
