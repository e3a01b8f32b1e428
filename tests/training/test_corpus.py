"""Corpus readers."""

import gzip
import re

import pytest

from anaphor import AnaphorError
from anaphor.training.data.corpus import read_corpus
from anaphor.training.recipe import Corpus, Data

PAIRS = [('"Oil" & gas', "„Öl“ & Gas", "a"), ("It is old.", "Es ist alt.", "b")]
SGM = """<srcset><DOC sysid="ref" docid="a"><p><seg id="1">{}</seg></p></DOC>
<doc docid='b'>\n<seg id=1>\n{} </seg></doc></srcset>"""
XML = """<?xml version="1.0"?>
<dataset><doc id="a">
  <src lang="en"><p><seg id="1">"Oil" &amp; gas</seg></p></src>
  <ref lang="de"><p><seg id="1">„Öl“ &amp; Gas</seg></p></ref></doc>
<doc id="suite"><src lang="en"><p><seg id="1">No reference.</seg></p></src></doc>
<doc id="b"><src lang="de"><seg id="1">Es ist alt.</seg></src>
  <ref lang="en"><seg id="1">It is old.</seg></ref></doc></dataset>"""
CORPORA = {
    "lines": {
        "source": ("a.en", '"Oil" & gas\nIt is old.'),
        "target": ("a.de", "„Öl“ & Gas\nEs  ist alt.\n"),
        "docids": ("a.ids", "a\nb\n"),
    },
    "tsv": {"path": ("a.TSV", '"Oil" & gas\t„Öl“ & Gas\ta\nIt is old.\tEs ist alt.\tb\n')},
    "spreadsheet": {
        "path": (
            "a.tsv",
            'doc\tDE\ten\na\t„Öl“ & Gas\t"""Oil"" & gas"\nb\tEs ist alt.\tIt is old.\t\n',
        )
    },
    "titled and quoted": {
        "path": (
            "a.tsv",
            'Export\t\t\n\n"src"\t"tgt"\t"doc"\n"""Oil"" & gas"\t"„Öl“ & Gas"\t"a"\n'
            '"It is old."\t"Es ist alt."\t"b"\n',
        )
    },
    "jsonl": {
        "path": (
            "a.jsonl",
            '{"source": "\\"Oil\\" & gas", "target": "„Öl“ & Gas", "document": "a"}\n\n'
            '{"translation": {"en": "It is old.", "de": "Es ist alt."}, "document": "b"}\n',
        )
    },
    "sgm": {
        "source": ("a.en.sgm", SGM.format('"Oil" & gas', "It is old.")),
        "target": ("a.de.sgm", SGM.format("„Öl“ &amp; Gas", "Es ist alt.")),
    },
    "xml": {"path": ("a.xml", XML)},
}


def read(folder, **names):
    return list(read_corpus(Corpus(**names), Data((), (), str(folder))))


@pytest.mark.parametrize("kind", CORPORA)
@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gzip"])
def test_every_reader_gives_the_same_pairs(tmp_path, kind, saved):
    names = {}
    for role, (name, text) in CORPORA[kind].items():
        names[role] = f"{name}.gz" if saved == "gzip" else name
        windows = text.replace("\n", "\r\n")
        data = gzip.compress(text.encode()) if saved == "gzip" else windows.encode(saved)
        (tmp_path / names[role]).write_bytes(data)
    assert read(tmp_path, **names) == PAIRS


def test_only_a_line_feed_ends_a_line(tmp_path):
    (tmp_path / "a").write_bytes("one\x85two\u2028three\rfour\n".encode())
    assert read(tmp_path, source="a", target="a") == [("one two three four",) * 2 + ("",)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "a\tb\nonly one\n", "a.tsv:2: 1 tab-separated fields"),
        ("a.tsv", "a\tb\na\tstray\ttab\n", "a.tsv:2: 3 tab-separated fields, expected 2"),
        ("a.jsonl", '{"en": "a", "de": "b"}\n{"en": ', "a.jsonl:2: not JSON"),
        ("a.jsonl", '{"en": "a", "fr": "b"}', "a.jsonl:1: expected strings under source"),
        ("a.xml", "<dataset>\n<doc>", "a.xml:2: not XML"),
        ("a.xml", "<dataset/>", "no <doc> with text in both en and de"),
        ("a.csv", "a,b", "must be .tsv, .jsonl or .xml"),
        ("a.tsv.gz", "not gzip", "a.tsv.gz: can't read"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(AnaphorError, match=re.escape(message)):
        read(tmp_path, path=name)
