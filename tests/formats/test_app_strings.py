"""Android's strings.xml, Java's .properties, Apple's .strings and .NET's RESX."""

import re
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from catalogues import HOSTILE, MESSAGES, hostile, plain
from fakes import TextBackEnd, backwards, sentences, translate, upper
from hypothesis import given, settings
from hypothesis import strategies as st
from typed import TYPED, retype

from anaphor import AnaphorError
from anaphor.formats.apps import android, apple, properties, resx
from anaphor.formats.document import ReadOptions
from anaphor.formats.table import choose_format
from anaphor.text.codes import Codes
from anaphor.translation.driver import translate_documents
from anaphor.translation.job import Job
from anaphor.translation.options import Options

XLIFF = 'xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'
MODULES = {"android": android, "properties": properties, "strings": apple, "resx": resx}
FORMATS = st.sampled_from(list(MODULES))


def resources(*entries):
    return f"<resources {XLIFF}>\n" + "".join(f"  {e}\n" for e in entries) + "</resources>\n"


def file(format, **strings):
    """A file of these strings, spelt here without the format's own writer."""
    quoted = {
        key: re.sub(r"""[\\"']""", r"\\\g<0>", text).replace("\n", "\\n").replace("\t", "\\t")
        for key, text in strings.items()
    }.items()
    if format == "android":
        return resources(*(f'<string name="{k}">{escape(v)}</string>' for k, v in quoted))
    if format == "resx":
        data = (f'<data name="{k}"><value>{escape(v)}</value></data>' for k, v in strings.items())
        return "<root>\n" + "".join(f"  {own}\n" for own in data) + "</root>\n"
    entry = "{}={}\n" if format == "properties" else '"{}" = "{}";\n'
    return "".join(entry.format(*own) for own in quoted)


def values(format, text):
    scanned = MODULES[format]._scan(text, ReadOptions(revising=True))
    return {own.key: own.text for resource in scanned.resources for own in resource.strings}


def passages(format, text, **options):
    return choose_format(format).read_text(text, ReadOptions("file", **options)).passages


def run(format, text, change=upper, target="de", existing=None):
    reading = ReadOptions("file", "en", target, existing=existing)
    document = choose_format(format).read_text(text, reading)
    job = Job(TextBackEnd(change, ("en", target)), Options())
    return translate_documents([(job, document)])[0].write()


@settings(max_examples=40)
@given(FORMATS, st.lists(MESSAGES, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_a_translator_that_changes_nothing_changes_nothing(format, messages, end):
    text = file(format, **{f"k{i}": own for i, own in enumerate(messages)}).replace("\n", end)
    if "plural" not in text:  # the rest of a sentence moves into a choice's branches
        assert translate(text, format, change=str) == text
    document = choose_format(format).read_text(text, ReadOptions(revising=True))
    assert document.write(document.passages) == text


@settings(max_examples=40)
@given(FORMATS, MESSAGES)
def test_keys_placeholders_and_line_breaks_survive(format, message):
    written = values(format, translate(file(format, a=message, b="Close it"), format, backwards))
    assert list(written) == ["a", "b"]
    assert written["b"] == "IT CLOSE"
    for kept in ("{name}", "<b>", "\n", "\\", "🎉") if "plural" not in message else ():
        assert written["a"].count(kept) == message.count(kept)


@settings(max_examples=40)
@given(FORMATS, HOSTILE)
def test_whatever_a_model_writes_stays_text(format, signs):
    new = hostile(signs)
    text = run(format, file(format, a="Open the small red file for me", b="7"), lambda _: new)
    written = values(format, text)
    assert (plain(written["a"]).replace("‹", "<"), written["b"]) == (new, "7")


@settings(max_examples=40)
@given(FORMATS, TYPED)
def test_typed_text_is_read_back_as_typed(format, typed):
    text = retype(format, file(format, a="Open it", b="Close it").encode(), typed).decode()
    assert values(format, text) == {"a": typed, "b": typed}


@pytest.mark.parametrize("format", MODULES)
def test_merging_keeps_what_a_person_wrote_and_adds_the_rest(format):
    source = file(format, new="Save it", old="Open it", empty="Close it", same="OK", number="2.5")
    existing = file(format, gone="Fort", empty="", old="Öffnen").replace("\n", "\r\n")
    merged = run(format, source, existing=existing)
    wanted = {"gone": "Fort", "empty": "CLOSE IT", "old": "Öffnen", "new": "SAVE IT"}
    assert merged == file(format, **wanted, same="OK", number="2.5").replace("\n", "\r\n")
    assert run(format, source, existing=merged) == merged
    assert values(format, run(format, file(format, a="OK"), existing=existing))["a"] == "OK"
    with pytest.raises(AnaphorError, match=r"file: can't merge .*line 1.* --overwrite"):
        run(format, source, existing="a=\\u12")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        (
            "android",
            resources('<string name="a">Die\n    T&#252;r \\u00e4chzt, er klemmt</string>'),
        ),
        ("properties", "a = Die \\\n    T\\u00FCr \\u00e4chzt, er klemmt\n"),
        ("strings", 'a = "Die T\\U00FCr ächzt, er klemmt";\n'),
        ("resx", "<root><data name='a'><value>Die T&#252;r ächzt, er klemmt</value></data></root>"),
    ],
)
def test_a_revision_changes_only_its_words(format, text):
    document = choose_format(format).read_text(text, ReadOptions("file", "de", revising=True))
    edit = Codes(document.passages[0]).passage(["Die Tür ächzt, sie klemmt"])
    assert document.write([edit]) == text.replace(" er ", " sie ")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("android", resources("<!-- A verb [CHAR LIMIT=9] -->", '<string name="a">Open</string>')),
        ("properties", "# The licence\n\n# A verb\n! [CHAR LIMIT=9]\na=Open"),
        ("strings", '/* The licence */\n\n/* A verb */\n"a" = "Open"; // [CHAR LIMIT=9]\n'),
        (
            "resx",
            file("resx", a="Open").replace("</d", "<comment>A verb [CHAR LIMIT=9]</comment></d"),
        ),
    ],
)
def test_comments_are_notes(format, text):
    (passage,) = passages(format, text)
    assert (passage.id, passage.notes, passage.room) == ("a", "A verb [CHAR LIMIT=9]", 9)
    assert passages(format, text.replace("A verb", "Do not translate."))[0].kept_because
    assert not passages(format, text.replace("A verb", "Do not translate the name"))[0].kept_because


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (r"Don\'t say \"no\"\nto me", r"DON\'T SAY „NO“\nTO ME"),
        ('"  it\'s here "', '"  IT\\\'S HERE "'),
        ("\n    go\n    on\\u0020\n  ", "GO ON\\u0020"),
        (r"\@ home", r"\@ HOME"),
        ("@string/other_name", "@string/other_name"),
        ("a <b>red</b> &lt;i>car&lt;/i>", "A <b>RED</b> &lt;i&gt;CAR&lt;/i&gt;"),
        ('<![CDATA[<a href=\\"x\\">go</a> on]]>', '<![CDATA[<a href=\\"x\\">GO</a> ON]]>'),
        ('use <xliff:g id="n">Big Deal</xliff:g>', 'USE <xliff:g id="n">Big Deal</xliff:g>'),
        ("see <a href='?a&amp;b'>this</a><!-- x -->", "SEE <a href='?a&amp;b'>THIS</a><!-- x -->"),
    ],
)
def test_the_text_of_an_android_string(source, wanted):
    text = resources('<string name="a">{}</string>')
    assert translate(text.format(source), "android") == text.format(wanted)


def test_what_android_does_not_show_stays():
    kept = [
        '<string name="mode" translatable="false">dark theme</string>',
        '<string name="pref_key_theme">theme</string>',
        '<string-array name="theme_values"><item>dark</item></string-array>',
        '<color name="ink">black</color>',
    ]
    shown = '<string-array name="themes"><item>{}</item><item>@string/b</item></string-array>'
    written = run("android", resources(*kept, shown.format("dark")))
    assert written == resources(*kept, shown.format("DARK"))


PLURAL = resources(
    '<plurals name="n">',
    '  <item quantity="one">%d boat</item>',
    '  <item quantity="other">%d boats</item>',
    "</plurals>",
    '<string name="z">Stop</string>',
)


@pytest.mark.parametrize(
    ("language", "categories"),
    [("de", "one other"), ("fr", "one many other"), ("ru", "one few many other"), ("ja", "other")],
)
def test_a_plural_gets_the_categories_of_the_target(language, categories):
    items = ElementTree.fromstring(run("android", PLURAL, target=language)).iter("item")
    assert [(item.get("quantity"), item.text) for item in items] == [
        (own, "%d BOAT" if own == "one" else "%d BOATS") for own in categories.split()
    ]
    assert passages("android", PLURAL, target_language=language)[-1].line == 6


def test_merging_completes_a_plural_and_declares_what_it_adds():
    existing = '<resources>\n<plurals name="n"><item quantity="one">%d bateau</item></plurals>\n'
    source = PLURAL.replace("Stop", "Stop <xliff:g>it</xliff:g>")
    merged = run("android", source, target="fr", existing=f"{existing}</resources>")
    texts = ["".join(own.itertext()) for own in ElementTree.fromstring(merged).iterfind("*/*")]
    assert texts == ["%d bateau", "%d BOATS", "%d BOATS", "it"]
    assert "STOP" in values("android", run("android", PLURAL, existing="<resources/>")).values()


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("android", "\n<project/>", "file:2: XML whose root is <project>, so not Android's"),
        ("android", "<tmx/>", "file:1: a translation memory"),
        ("android", "<resources>\n<string>", "file:2: not well-formed"),
        ("resx", "<resources/>", "file:1: .* not a RESX file"),
        ("properties", "a=b\npath=C:\\users", r"file:2: \\u needs four"),
        ("strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', "file:2: not a valid .strings entry"),
        ("strings", "/* never closed", "file:1: not a valid"),
    ],
)
def test_bad_input_is_refused_with_its_line(format, text, cause):
    with pytest.raises(AnaphorError, match=cause):
        passages(format, text)


def test_the_lines_of_a_properties_file():
    text = "a\\ b\\:c : x\\\r\n   y\\\\\n # no\\\nd  = \\ z \ne\nf g=\\ud83c\\udf89\\q"
    assert values("properties", text) == {"a b:c": "xy\\", "d": " z ", "e": "", "f": "g=🎉q"}


def test_settings_in_a_properties_file_stay():
    text = "a=2.5\nb=true\nc=org.example.shop.Main\nd=yyyy-MM-dd\ne=Good day\n"
    assert sentences(text, "properties") == ["Good day"]
    assert [passage.id for passage in passages("properties", text, revising=True)] == ["e"]


def test_apostrophes_are_doubled_only_for_message_format():
    text = run("properties", "a=The file {0}\nb=The file", lambda s: s.replace("The ", "l'"), "fr")
    assert text == "a=l''file {0}\nb=l'file"


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        (b"a=Close\n", b"a=Schlie\\u00dfen\n"),
        ("# Zoë\na=Close\n".encode("latin-1"), b"# Zo\\u00eb\na=Schlie\\u00dfen\n"),
        ("# Zoë\na=Close\n".encode(), "# Zoë\na=Schließen\n".encode()),
    ],
)
def test_a_properties_file_is_ascii_unless_it_was_unicode(data, wanted):
    assert retype("properties", data, "Schließen") == wanted


def test_the_entries_of_a_strings_file():
    text = '// "a" = "no";\nkey /* = */ = "Say \\"%@\\" twice" ;\n"Go on";\n'
    assert translate(text, "strings") == (
        '// "a" = "no";\nkey /* = */ = "SAY „%@“ TWICE" ;\n"Go on" = "GO ON";\n'
    )


def test_only_the_shown_text_of_a_form_is_translated():
    text = (
        '<root><resheader name="reader"><value>Some reader</value></resheader>'
        '<data name="go.Text"><value>{}</value></data>'
        '<data name="go.ImageKey"><value>green arrow</value></data>'
        '<data name="go.Dock" type="System.Windows.Forms.DockStyle"><value>Fill</value></data>'
        '<data name="&gt;&gt;go.Name"><value>go</value></data></root>'
    )
    written = run("resx", text.format("&amp;Open file"), backwards)
    assert written == text.format("FILE &amp;OPEN")


def test_words_that_a_resx_comment_locks_stay():
    text = (
        '<root><data name="a"><value>{}</value><comment>{{Locked="Word"}}</comment></data></root>'
    )
    assert run("resx", text.format("Open in Word")) == text.format("OPEN IN Word")


def test_an_array_of_another_length_is_not_merged_until_its_new_item_has_a_place():
    def array(*items):
        own = "".join(f"<item>{item}</item>" if item else "<item/>" for item in items)
        return resources(f'<string-array name="sizes">{own}</string-array>')

    source = array("Small", "Medium", "Large")
    with pytest.raises(AnaphorError, match="sizes has 3 items in the source and 2 there"):
        run("android", source, existing=array("Klein", "Groß"))
    merged = run("android", source, existing=array("Klein", "", "Groß"))
    assert merged == array("Klein", "MEDIUM", "Groß")
