"""The XML tree with offsets."""

from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.errors import AnaphorError
from anaphor.formats.document import ReadOptions
from anaphor.formats.xml_spans import (
    XML,
    declare_utf8,
    escape,
    escape_attribute,
    parse,
    set_attribute,
)
from anaphor.text.spans import patch

OPTIONS = ReadOptions("file")


def test_every_node_knows_its_place():
    inside = ["é😀&amp;<![CDATA[<x>]]>\r\n", "<!-- > -->", "<n:b c='>' />", "<?p >?>", "<ü>y</ü >"]
    text = f'<?xml version="1.0"?>\n<a xmlns:n="urn:n" xml:lang="en">{"".join(inside)}</a>'
    root = parse(text, OPTIONS)
    assert [text[node.start : node.end] for node in root.children] == inside
    assert (root.text, root.line, root.get("lang", XML)) == ("é😀&<x>\ny", 2, "en")
    empty, last = root.elements()
    assert (empty.namespace, empty.prefix, empty.is_self_closing) == ("urn:n", "n:", True)
    assert text[last.content_start : last.content_end] == "y"


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\r\n\t'\"")))
def test_text_stays_text(value):
    text = f"<a b='' c=\"{escape_attribute(value)}\">{escape(value)}</a>"
    root = parse(text, OPTIONS)
    edits = [set_attribute(text, root, name, value) for name in "bd"]
    read = ElementTree.fromstring(patch(text, edits))
    assert [read.text or "", *read.attrib.values()] == [value] * 4


def test_the_declaration_follows_the_output():
    text = "<?xml version='1.0' encoding='UTF-16'?><a/>"
    assert parse(text, OPTIONS).name == "a"
    assert patch(text, declare_utf8(text)) == text.replace("UTF-16", "UTF-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "file:1: the XML entity 'e' is not loaded"),
        ('<!DOCTYPE a SYSTEM "a.dtd">\n<a>&e;</a>', "file:2: the XML entity 'e' is not loaded"),
        ("<a>\n<b></a>", "file:2: not well-formed XML: mismatched tag"),
        ("", "not well-formed XML"),
        ("<a>" * 201, "nested over 200 deep"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(AnaphorError, match=cause):
        parse(text, OPTIONS)
