"""The workbench in headless Chromium. Only the first test needs a real model."""

import io
import json
import os
import re
import shutil
from contextlib import ExitStack
from xml.etree import ElementTree

import docx as python_docx
import pytest
from babel.messages.pofile import read_po
from browsing import Visit, expect
from cues import srt
from fakes import HintedEngine, StalledEngine, TextBackEnd
from office_files import docx, paragraph
from page_samples import EQUATION, HAT, MATH, NUMBER, PICTURE, PO, XLIFF, W, link, part
from playwright.sync_api import sync_playwright
from reviewing import AgreeingEngine
from serving import running


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("ANAPHOR_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH, or in ANAPHOR_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture(scope="module")
def shared():
    """A server that most tests share. It writes German in capitals, and French in lower case."""
    with running(TextBackEnd(), TextBackEnd(str.lower, ("en", "fr"))) as address:
        yield address


@pytest.fixture
def visit(browser, shared):
    """Opens the page with empty storage, on a server of its own if it is given models."""
    faults = []

    def open_page(*models, context=None, **settings):
        address = stack.enter_context(running(*models, **settings)) if models else shared
        page = stack.enter_context(browser.new_context(**(context or {}))).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        (own := Visit(page)).load(address)
        return own

    with ExitStack() as stack:
        yield open_page
    assert not faults


def test_a_pronoun_shows_its_antecedent_and_the_model_its_alternatives(visit, engines):
    v = visit(engines)
    v.translate("We won 🎉\nWhere is the lamp?\nIt is broken.")
    v.page.locator(".target .pronoun", has_text="Sie").hover()
    expect(v.page.locator("#tip")).to_contain_text("refers to lamp")
    v.page.mouse.move(0, 0)
    v.page.locator(".source .pronoun").focus()
    expect(v.page.locator(".antecedent.lit")).to_have_text("lamp")
    v.press("Tab")
    v.press("Control+M")
    expect(other := v.page.locator(".suggestions button").first).to_be_focused()
    text = other.locator("span").inner_text()
    v.press("Enter")
    assert text != "Sie ist kaputt." and v.text().endswith(text)


def test_every_row_of_a_docx_is_edited_and_every_object_stays(visit):
    def story(kind, *content):
        body = f'<w:{kind} w:id="1">{paragraph(*content)}</w:{kind}>'
        return f'<w:{kind}s xmlns:w="{W[1:-1]}">{body}</w:{kind}s>'

    commented = ('<w:commentRangeStart w:id="1"/>', "the boat", '<w:commentRangeEnd w:id="1"/>')
    mark = '<w:r><w:{}Reference w:id="1"/></w:r>'.format
    source = docx(
        paragraph("We sold ", *commented, mark("comment"), " in May."),
        paragraph(PICTURE, "Look at ", PICTURE, " and solve ", EQUATION, " on page ", NUMBER, "."),
        paragraph("Ask ", link("a", "the crew"), " or ", link("b", "Mara"), ".", mark("footnote")),
        comments=story("comment", "Which one was it?"),
        footnotes=story("footnote", "She is the captain."),
    )
    (v := visit()).translate(source, "a.docx")
    expect(v.page.locator(".source", has_text="We sold")).to_have_count(1)
    expect(v.rows).to_have_count(5)
    edits = [f'Zeile {i} nennt <Mara> & "die Crew"' for i in range(5)]
    for i, text in enumerate(edits):
        v.retype(i, text)
    name, data = v.download()
    parts = [part(data, own) for own in ("document", "comments", "footnotes")]
    texts = ["".join(t.text for t in p.iter(f"{W}t")) for own in parts for p in own.iter(f"{W}p")]
    assert sorted(text[: len(edits[0])] for text in texts) == edits and name == "a.de.docx"
    objects = ("drawing", "fldSimple", "commentReference", "commentRangeEnd", "footnoteReference")
    assert [len(list(parts[0].iter(W + own))) for own in objects] == [2, 1, 1, 1, 1]
    assert parts[0].find(f".//{{{MATH}}}t").text == "x"
    links = python_docx.Document(io.BytesIO(data)).paragraphs[2].hyperlinks
    assert links[0].text and links[1].text == "Mara"


def test_every_row_of_a_catalogue_has_its_own_findings_and_is_edited(visit):
    (v := visit()).drop({"de.po": PO.encode()})
    found = [v.rows.nth(i).locator(".finding b") for i in range(6)]
    for own, rules in zip(found, [[], ["values"], *[["untranslated"]] * 3, []], strict=True):
        expect(v.rows).to_have_count(6)
        expect(own).to_have_text(rules)
    expect(v.targets.nth(1)).to_contain_text("Dateien 6 Tage.")
    edits = ['Eine "%(n)d" 5', "5 Tage \\ %(n)d", 'Sag "Ende"', "Ein Boot", "Boote", "Blatt 6"]
    for i, text in enumerate(edits):
        v.retype(i, text)
        v.press("Enter")
    expect(v.findings).to_have_count(0)
    name, data = v.download()
    messages = list(read_po(io.BytesIO(data), abort_invalid=True))[1:]
    assert [m.string for m in messages] == [(*edits[:2],), edits[2], (*edits[3:5],), edits[5]]
    assert name == "de.po" and not any(message.fuzzy for message in messages)


def test_a_retyped_cue_keeps_its_timing_and_the_file_its_name(visit):
    cues = (1, 3, "We sail"), (3, 5, "at dawn."), (6, 9, "<i>Sleep now.</i>")
    (v := visit()).translate(srt(*cues), "Ocean's Eleven (2001) [1080p].en.srt")
    expect(v.page.locator(".label")).to_have_text(["0:01.0 – 0:05.0", "0:06.0 – 0:09.0"])
    v.retype(0, "Wir segeln, wenn es tagt.")
    assert "Wir segeln,\n\n2" in v.text()
    v.press("Alt+ArrowUp"), v.press("Alt+ArrowDown")
    for _ in "eln, wenn es tagt.":
        v.press("ArrowLeft")
    v.press("Control+1")
    v.retype(1, "Schlaf")
    v.press("Shift+Enter")
    v.page.keyboard.type("jetzt.")
    name, data = v.download()
    assert name == "Ocean's Eleven (2001) [1080p].de.srt"
    texts = "Wir", "segeln, wenn es tagt.", "<i>Schlaf\njetzt.</i>"
    assert data.decode() == srt(*((*cue[:2], own) for cue, own in zip(cues, texts, strict=True)))
    v.retype(1, "Schlaf jetzt, denn die Nacht ist kurz und der Weg zum Hafen noch sehr weit.")
    expect(v.rows.nth(1).locator(".finding")).to_contain_text(["characters a second"])


def test_signs_that_are_syntax_give_valid_files_and_a_missing_key_is_added(visit):
    v, text = visit(), 'Tee & "Mus" <3'
    v.translate(XLIFF, "a.xlf")
    v.retype(0, text)
    assert ElementTree.fromstring(v.text()).find(".//target").text == text
    v.choose("text", "en.json", '{"a": "Tea", "b": "Hi {name}!"}')
    v.choose("translation", "de.json", '{"a": "Tee", "old": "Öl"}'.encode("utf-16"))
    v.click("check")
    v.retype(0, text)
    v.retype(1, "Hallo {name}!")
    written = json.loads(v.download()[1].decode("utf-16"))
    assert written == {"a": text, "b": "Hallo {name}!", "old": "Öl"}


def test_what_is_on_the_screen_is_checked(visit):
    (v := visit(AgreeingEngine())).check(*HAT)
    expect(v.findings.locator("b")).to_have_text(["pronouns", "values"])
    v.page.get_by_text("Use “ihn”").click()
    assert v.text() == HAT[1].replace(" es", " ihn")
    v.press("Alt+ArrowDown")
    v.press("Control+Z")
    v.findings.filter(has_text="pronouns").get_by_text("Ignore").click()
    v.retype(2, "Nimm 2.")
    expect(v.findings).to_have_count(0)
    for button in ("check", "recheck"):
        v.click(button)
        expect(v.findings).to_have_count(0)
    assert v.text() == HAT[1].replace("3", "2")


def test_a_file_that_was_saved_again_is_asked_for_again(visit, tmp_path):
    v = visit(HintedEngine())
    for field, old, new in (
        ("text", "A lamp.", "The lamp."),
        ("glossary", "lamp\tA", "lamp\tLicht"),
    ):
        (path := tmp_path / f"{field}.txt").write_text(old)
        v.page.set_input_files(f"#{field}-file", path)
        expect(v.page.locator(".chosen", has_text=path.name)).to_be_attached()
        v.click("translate")
        path.write_text(new)
        os.utime(path, (1e9, 1e9))
        v.click("translate")
        expect(v.errors).to_have_text(
            f"{path.name} has changed since you chose it. Choose it again."
        )
        v.page.set_input_files(f"#{field}-file", path)
        expect(v.errors).to_be_empty()
        v.click("translate")
    expect(v.targets).to_have_text(["The Licht."])


def test_long_work_goes_on_until_it_is_cancelled_and_the_old_result_stays(visit):
    (v := visit(engine := StalledEngine())).translate("Be quick.")
    for ending in ("cancel", "free"):
        engine.is_stalled.clear(), engine.has_stopped.clear()
        v.page.fill("#text", "This is slow.")
        v.page.click("#translate")
        assert engine.is_stalled.wait(30)
        v.page.select_option("#formality", "formal" if ending == "free" else "informal")
        v.page.locator("#text").press("x")
        v.drop({"other.txt": b"Other."})  # Playwright answers the question with no
        expect(v.page.locator("#progress")).to_have_attribute("value", "1")
        expect(v.targets).to_have_text(["BE QUICK."])
        assert not engine.has_stopped.is_set()
        v.click("cancel") if ending == "cancel" else engine.free.set()
        assert engine.has_stopped.wait(30)
        v.page.get_by_label("Remove other.txt").click()
    expect(v.targets).to_have_text(["THIS IS SLOW."])


def test_a_glossary_belongs_to_its_pair_and_spares_a_persons_rows(visit):
    french = HintedEngine()
    french.config = french.config.__class__(**vars(french.config) | {"target_language": "fr"})
    (v := visit(HintedEngine(), french)).translate("The boat sank.\nA boat came.\nMy boat is red.")
    v.targets.first.press("Enter")
    v.retype(1, "Ein Schiff kam.")
    v.add_term("boat", "Kahn")
    expect(v.findings).to_have_count(3)
    v.click("again")
    expect(v.targets).to_have_text(["The boat sank.", "Ein Schiff kam.", "My Kahn is red."])
    v.page.select_option("#to", "fr")
    v.translate("Look at the boat.")
    expect(v.targets).to_have_text(["Look at the boat."])
    expect(v.page.locator("#terms")).to_be_empty()


def test_typed_tags_are_pieces_that_move_and_stay(visit):
    (v := visit(TextBackEnd(lambda text: text.replace(" boat ", " Boot ")))).translate(
        "The <i>boat</i> is red."
    )
    assert v.text() == "The <i>Boot</i> is red."
    v.targets.first.click()
    v.press("End")
    for _ in range(20):
        v.press("Backspace")
    v.page.keyboard.type("Es ist rot")
    for _ in range(3):
        v.press("Shift+ArrowLeft")
    v.press("Control+1")
    assert v.text() == "Es ist <i>rot</i>"


def test_bad_input_gets_plain_words_that_go_with_their_cause(visit):
    v = visit()
    for name, data, words in (
        ("a.png", b"\x89PNG\r\n\x1a\n\0", "a.png: Anaphor can't read this kind of file."),
        ("a.zip", docx(), "a.zip: a ZIP archive; unpack it, and open one of its files"),
    ):
        v.drop({name: data})
        expect(v.errors).to_contain_text(words)
        assert "--" not in v.errors.inner_text() and len(v.errors.inner_text()) < 160
    v.page.get_by_label("Remove a.zip").click()
    expect(v.errors).to_be_empty()
    v.translate("Мы встретимся в понедельник у старой ратуши.")
    expect(v.errors).to_have_text("This seems to be Russian, but English to German is chosen.")
    german = "Wir sehen uns am Montag vor dem alten Rathaus."
    v.check(german, "We will meet on Monday in front of the town hall.")
    expect(v.errors).to_contain_text("the sides look swapped")


def test_a_review_by_keyboard(visit):
    source = "Take 2 cups.\nClose the lid.\nWait 5 hours.\nClose the lid.\nClose the lid now."
    (v := visit()).check(source, "Nimm 3 Tassen.\nDeckel zu.\nWarte 6 h.\nDeckel zu.\nDeckel zu!")
    for key, index in (("F8", 0), ("F8", 2), ("Shift+F8", 0), ("Alt+ArrowDown", 1)):
        v.press(key)
        v.is_at(index)
    v.page.keyboard.type("..")
    v.press("Enter")
    v.is_at(2)
    expect(v.rows.nth(3).locator(".offer")).to_contain_text("Confirmed in row 2: Deckel zu...")
    v.press("Alt+ArrowUp")
    v.press("Control+Shift+Enter")
    v.press("Alt+ArrowUp"), v.press("Alt+ArrowUp"), v.press("Alt+ArrowUp")
    v.is_at(4)
    v.press("Control+M")
    expect(v.page.locator(".suggestions button").first).to_contain_text("Row 2, 85% of its words")
    v.press("Control+F")
    v.page.keyboard.type("deckel")
    expect(v.rows).to_have_count(3)
    v.press("Tab")
    v.page.keyboard.type("Klappe")
    v.press("Control+Enter")
    assert v.text() == "Nimm 3 Tassen.\nKlappe zu...\nWarte 6 h.\nKlappe zu...\nKlappe zu!"
    v.page.fill("#search", "")
    v.page.select_option("#filter", "findings")
    expect(v.page.locator(".number")).to_have_text(["1", "3"])


@pytest.mark.parametrize(("key", "field"), [("End", ".target"), ("Control+F", "#search")])
def test_suggestions_that_come_late_leave_the_caret_where_one_is_typing(visit, key, field):
    (v := visit()).check("Close the lid.", "Deckel zu.")
    held = []
    v.page.route("**/page/suggest", lambda route: held.append(route))
    v.targets.first.click()
    with v.page.expect_request("**/page/suggest"):
        v.press("Control+M")
    v.press(key)
    v.page.keyboard.type(" Ja" if field == ".target" else "")
    held.pop().continue_()
    expect(v.page.locator(".suggestions button").last).to_contain_text("CLOSE THE LID.")
    expect(v.page.locator(field)).to_be_focused()


def test_work_outlasts_a_reload_a_stopped_server_and_another_job_until_it_is_deleted(visit):
    (v := visit()).translate("Take 2.\nGo home.", "a.txt")
    v.page.route("**/page/*", lambda route: route.abort())
    v.retype(0, "Nimm 3.")
    expect(v.errors).to_contain_text("Your work is saved in this browser")
    v.load()
    expect(v.targets).to_have_text(["Nimm 3.", "GO HOME."])
    v.page.unroute("**/page/*")
    expect(v.findings).to_contain_text(["values"])
    expect(v.errors).to_be_empty()
    v.page.route("**/page/save", lambda route: route.fulfill(status=409, json={}), times=1)
    assert v.text() == "Nimm 3.\nGO HOME."
    v.translate("Other words.", "b.txt")
    v.page.get_by_role("button", name="Jobs").click()
    v.page.get_by_role("button", name="a.de.txt", exact=True).click()
    expect(v.targets).to_have_text(["Nimm 3.", "GO HOME."])
    v.translate("New line.\nTake 2.", "a.txt")
    expect(v.targets).to_have_text(["NEW LINE.", "Nimm 3."])
    v.page.on("dialog", lambda dialog: dialog.accept())
    v.page.get_by_role("button", name="Jobs").click()
    for left in (1, 0):
        v.page.get_by_label("Delete a.de.txt").first.click()
        expect(v.page.locator("#jobs li")).to_have_count(left)
    v.load()
    expect(v.page.locator("#bench")).to_be_hidden()


def test_downloads_come_back_as_a_memory_and_a_previous_version_is_kept(visit):
    source = "The ferry leaves at noon every day.\nGo home."
    (v := visit()).translate(source)
    v.retype(0, "Die Fähre fährt täglich mittags.")
    v.press("Enter")
    assert v.download("xliff")[1].count(b"<trans-unit") == 2
    name, memory = v.download("tmx")
    assert (name, memory.count(b"<tu>")) == ("text.de.txt.tmx", 1)
    (v := visit()).choose("memory", name, memory)
    v.choose("previous_source", "old.txt", "Go home.")
    v.choose("previous_translation", "old.de.txt", "Geh heim.")
    v.translate(f"{source}\nThe ferry leaves at dusk every day.")
    expect(v.page.locator(".origin")).to_have_text(["Memory", "Edited", "Model"])
    v.page.locator(".suggest").last.click()
    v.page.locator(".suggestions button", has_text=name).or_(
        v.page.locator(".suggestions button", has_text="Row 1")
    ).first.click()
    assert (
        v.text() == "Die Fähre fährt täglich mittags.\nGeh heim.\nDie Fähre fährt täglich mittags."
    )


def test_of_5000_rows_few_are_built_and_an_edit_sends_few(visit):
    (v := visit()).choose("text", "en.txt", "Take 2.\n" * 4999 + "Take 4.")
    v.choose("translation", "de.txt", "Nimm 2.\n" * 4999 + "Nimm 5.")
    v.click("check")
    v.press("F8")
    expect(last := v.page.locator('[data-id="5000"] .target')).to_be_in_viewport()
    with v.page.expect_request("**/page/check") as sent:
        last.fill("Nimm 4.")
    expect(v.page.locator("#counts")).to_have_text("0 of 5,000 rows confirmed, 0 findings")
    assert v.rows.count() < 200 and sent.value.sizes()["requestBodySize"] < 20_000


def test_on_a_phone_text_stays_text_and_controls_fit_a_finger(visit):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    tag = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    (v := visit(context=phone)).check(f"{tag} Take 2.", f"{tag} Nimm 3 <b>x</b>.")
    expect(v.targets).to_contain_text(["<img src=x onerror=alert(2)>"])
    assert v.page.locator("main script, main img").count() == 0
    assert v.page.evaluate("document.documentElement.scrollWidth") <= 360
    sizes = "all => all.map((own) => Math.min(own.offsetWidth, own.offsetHeight))"
    assert min(v.page.locator(":is(button, select, input):visible").evaluate_all(sizes)) >= 44


def test_a_key_is_asked_for_and_the_translation_is_copied(visit):
    permissions = {"permissions": ["clipboard-read", "clipboard-write"]}
    (v := visit(TextBackEnd(), api_key="secret", context=permissions)).translate("A 🎉 cat.")
    expect(v.errors).to_contain_text("needs the right API key")
    v.page.fill("#key", "secret")
    expect(v.errors).to_be_empty()
    v.click("translate")
    v.page.click("#copy")
    expect(v.page.locator("#status")).to_have_text(re.compile("Copied"))
    assert v.page.evaluate("navigator.clipboard.readText()") == "A 🎉 CAT."


def test_no_editing_loses_a_code_or_puts_one_out_of_order(visit):
    """Seeded edits, each made as the browser would make it."""
    faults = visit().page.evaluate("""async () => {
      const module = await import("./static/pieces.js");
      const { restore, settle, split, move, isInOrder, isCode } = module;
      const kinds = [, "place", "pair", "pair", "atom", "break", "break", "place"];
      const codes = Object.fromEntries(kinds.flatMap((kind, n) => [[n, {
        kind, required: true, usable: true, literal: n === 4 ? "{n}" : "",
        fixed: kind === "place" || kind === "break" }]]));
      const target = [1, "Ab ", 2, "cd ", 3, "ef", -3, -2, " ", 4, 5, "gh ij.", 6, "Kl", 7];
      const row = { codes, source: target, target };
      let seed = 1, tokens = split(target), loose = [];
      const below = (n) => (seed = (seed * 16807) % 2147483647) % n, faults = [];
      for (let i = 0; i < 3000; i += 1) {
        const [a, b] = [0, 0].map(() => below(tokens.length + 1)).sort((x, y) => x - y);
        const typed = split([["", "x", "ef gh", " {n} ", "a b c d e f"][below(5)]]);
        const after = tokens.toSpliced(a, b - a, ...typed);
        const restored = restore(tokens, after, a, a + typed.length, row);
        const moved = below(4) ? null : move(tokens, 1 + below(7), [a, b], row);
        tokens = moved?.tokens ?? restored?.tokens ?? after;
        loose = restored?.loose ?? [];
        const pieces = settle(tokens, row, loose);
        const all = (own) => own.filter(isCode).sort().join();
        if (all(pieces) !== all(target) || !isInOrder(pieces, row)) faults.push(pieces);
      }
      return faults; }""")
    assert not faults
