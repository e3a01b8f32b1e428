import gzip
import io

import pytest

from anaphor import AnaphorError
from anaphor.text.decoding import decode_lines, decode_text, encode_like, read_lines, read_text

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
        ("a", b"%PDF-1.4\nplain so far", None, "a PDF"),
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


SHORT = ["Öl", "é", "Grüße\n", "5 €", "It’s late…", "naïve café", "¿Qué?", "“Yes” – no", "½ × 2"]
LATE = "plain words\n" * 40_000 + "Größe\n"  # nothing decides until the second block


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [*SHORT, pytest.param(LATE, id="late")])
def test_one_letter_is_enough_to_detect_the_encoding(codec, text):
    assert decode_text(text.encode(codec), "a") == text


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Hello", "Grüße\n", "The ferry is late.\r\nNobody called.\r\n"])
def test_utf_16_needs_no_byte_order_mark(codec, text):
    assert decode_text(text.encode(codec), "a") == text


@pytest.mark.parametrize("text", ["東京", "Привет", "🎉", "\x1b[1mbold\x1b[0m é", "a\x0cb"])
def test_other_scripts_and_terminal_colours_are_text(text):
    assert decode_text(text.encode(), "a") == text


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_text_is_written_like_its_original(mark, codec):
    assert encode_like((mark + TEXT).encode(codec), "Tür") == (mark + "Tür").encode(codec)


def test_cp1252_and_a_named_encoding_are_written_again():
    assert encode_like(TEXT.encode("cp1252"), "Tür") == "Tür".encode("cp1252")
    assert encode_like("Győr".encode("cp1250"), "Erdő", "cp1250") == "Erdő".encode("cp1250")
