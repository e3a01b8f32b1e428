"""OpenDocument texts and EPUB books."""

import io
import zipfile

import pytest
from fakes import FakeEngine, backwards, with_es
from office_files import changed_parts, epub, odt, page, part, sentences, translate

from anaphor.errors import AnaphorError


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def content(body, change=backwards):
    written = part(translate(odt(body), "odt", change), "content.xml")
    return written.partition("<office:text>")[2].partition("</office:text>")[0]


def test_spans_and_links_follow_their_words():
    link = '<text:a xlink:href="a">{}</text:a>'.format
    body = f"<text:p>Op{span('Edited', 'en the')} {span('Bold', 'red')} {link('map')}</text:p>"
    assert sentences(odt(body), "odt") == ["Open the red map"]
    assert link("MAP") in content(body)
    assert span("Bold", "RED") in content(body)


def test_white_space_shows_as_it_did():
    body = "<text:p><text:s/>Red.\n   Blue. <text:s text:c='2'/>Green<text:tab/>Grey</text:p>"
    expected = '<text:p><text:s/>RED. BLUE. <text:s text:c="2"/>GREEN<text:tab/>GREY</text:p>'
    assert content(body, str.upper) == expected


def test_notes_comments_frames_and_footers_but_no_field_deletion_or_number():
    kept = [
        "<text:tracked-changes><text:p>Gone words</text:p></text:tracked-changes>",
        '<table:table-cell office:value-type="date"><text:p>May 5</text:p></table:table-cell>',
        "<text:title>Own title</text:title>",
    ]
    inner = (
        "<text:note><text:note-body><text:p>A note</text:p></text:note-body></text:note> of "
        f"{kept[2]}<office:annotation><text:p>A comment</text:p></office:annotation>"
        "<draw:frame><draw:text-box><text:p>A box</text:p></draw:text-box>"
        "<svg:desc>A picture</svg:desc></draw:frame>"
    )
    data = odt(f"{kept[0]}{kept[1]}<text:h>The end{inner}</text:h>", "<text:p>A footer</text:p>")
    result = translate(data, "odt")
    written = part(result, "content.xml")
    for text in (*kept, "THE END<text:note>", "A NOTE", "A COMMENT", "A BOX", "A PICTURE"):
        assert written.count(text) == 1
    german = 'fo:language="de" fo:country="DE"'
    assert german in written and german in part(result, "styles.xml")
    assert "A FOOTER" in part(result, "styles.xml")


def test_a_book_is_read_in_the_order_of_its_spine():
    data = epub(page("<p>Where is the lamp?</p>"), page("<p>It is <i>broken</i>.</p>"))
    result = translate(data, "epub", engine=(engine := FakeEngine(with_es)))
    assert engine.contexts["It is broken."][-1][0] == "Where is the lamp?"
    assert "IS <i>BROKEN</i>." in part(result, "book/text/part 1.xhtml")
    assert 'xml:lang="de"' in part(result, "book/text/part 1.xhtml")


def test_navigation_title_and_language():
    result = translate(data := epub(page("<p>Hello</p>"), encrypted="font.otf"), "epub")
    for text in ("<dc:title>THE FERRY<", "Ann Miller", "<dc:language>de<"):
        assert text in part(result, "book/book.opf")
    assert ">FIRST CHAPTER</a>" in part(result, "book/nav.xhtml")
    assert '"de"><navLabel><text>FIRST CHAPTER<' in part(result, "book/toc.ncx")
    assert len(changed_parts(data, result)) == 4
    assert result[30:58] == b"mimetypeapplication/epub+zip"
    assert zipfile.ZipFile(io.BytesIO(result)).testzip() is None


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
def test_a_chapter_in_another_encoding_comes_out_in_utf8(encoding):
    chapter = f'<?xml version="1.0" encoding="{encoding}"?>{page("<p>The café</p>")}'
    written = part(translate(epub(chapter.encode(encoding)), "epub"), "book/text/part 0.xhtml")
    assert 'encoding="utf-8"' in written and "THE CAFÉ" in written


@pytest.mark.parametrize(
    ("format", "data", "cause"),
    [
        ("odt", odt("", manifest="<encryption-data/>"), "an encrypted file"),
        ("epub", epub(b"\xff\x00", encrypted="text/part%200.xhtml"), "an encrypted book"),
        ("epub", epub('<!DOCTYPE html [<!ENTITY a "b">]>' + page("&a;")), "XML entities"),
    ],
    ids=range(3),
)
def test_refusals(format, data, cause):
    with pytest.raises(AnaphorError, match=cause):
        translate(data, format)
