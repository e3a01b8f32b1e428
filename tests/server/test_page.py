"""The web page in headless Chromium. Only its first tests need a real model."""

import os
import shutil
from contextlib import ExitStack

import pytest
from conftest import ROOT
from fakes import FakeEngine, HintedEngine, StalledEngine
from office_files import TEXT_PARTS, sample, shown
from playwright.sync_api import expect, sync_playwright
from serving import running

expect.set_options(timeout=60_000)
CUE = "{0}\n00:00:0{1},000 --> 00:00:0{2},000\n{3}\n\n"
LAMP = "Where is the lamp? It is broken."


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("ANAPHOR_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH, or in ANAPHOR_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens the page of a new server."""
    faults = []

    def open_page(engines, *, tab="translate", context=None, before=None, **settings):
        address = stack.enter_context(running(engines, **settings))
        page = stack.enter_context(browser.new_context(**(context or {}))).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        if before:
            before(page)
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        page.click(f"#{tab}-tab")
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults


def drop(page, selector, files):
    make = """files => { const transfer = new DataTransfer();
        for (const [name, bytes] of files)
            transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer; }"""
    transfer = page.evaluate_handle(make, [[name, list(data)] for name, data in files.items()])
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})


def choose(page, selector, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.set_input_files(f"{selector} input[type=file]", file)


def submit(page, **texts):
    for field, text in texts.items():
        page.fill(f"#{field}", text)
    page.click(".main:visible")


def download(page):
    with page.expect_download() as started:
        page.click(".download:visible")
    return started.value.suggested_filename, started.value.path().read_bytes()


def status(page):
    return expect(page.locator("form:visible .status"))


def translations(page):
    return expect(page.locator(".target:visible"))


def test_a_pronoun_shows_its_antecedent_to_the_keyboard_and_the_mouse(visit, engines):
    page = visit(engines)
    page.fill("#text", "We won 🎉\nWhere is the lamp?\nIt is broken.")
    page.keyboard.press("Control+Enter")
    pronoun = page.locator("[lang=de] .pronoun")
    expect(pronoun).to_have_text("Sie")
    expect(page.locator("[lang=de] .mention", has_text="Lampe")).to_be_visible()
    page.locator("#translate .download").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".antecedent")).to_have_text("lamp")
    expect(page.locator("#tip progress")).to_have_count(3)
    page.keyboard.press("Escape")
    expect(page.locator("#tip")).to_be_hidden()
    pronoun.hover()
    expect(page.locator("#tip")).to_contain_text("refers to lamp")


def test_a_dropped_file_is_translated_and_offered(visit, engines, translator):
    page, source = visit(engines), (ROOT / "examples" / "harbour.srt").read_text("utf-8")
    drop(page, "#text", {"a.srt": source.encode("utf-16")})
    assert download(page) == ("a.de.srt", translator.translate(source, format="srt").encode())


def test_on_a_phone_text_stays_text_and_the_odds_are_in_view(visit, engines):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    page = visit(engines, tab="check", context=phone)
    tag = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    submit(page, original=f"{tag}\n{LAMP}", translation="Ja.")
    status(page).to_contain_text("unequal line counts")
    submit(page, translation=f"{tag}\nWo ist die Lampe? Er ist kaputt.")
    page.locator(".flagged").evaluate("node => node.scrollIntoView({block: 'end'})")
    page.tap(".flagged")
    expect(page.locator("#tip")).to_contain_text("Should be “Sie”")
    expect(page.locator("#tip")).to_be_in_viewport(ratio=1)
    expect(page.locator("#check .rows .column > div", has_text=tag)).to_have_count(2)
    assert page.locator(".result script, .result img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_fix_is_taken_or_left_and_one_that_cannot_be_made_is_marked(visit, engines):
    page = visit(engines, tab="check")
    german = "Wo ist die Lampe? Er ist kaputt.\r\nWo ist die Tür? <i>E</i>r ist grün.\r\n"
    cues = [CUE.format(1, 1, 4, LAMP) + CUE.format(2, 5, 9, "Where is the door? It is green.")]
    first, second = german.splitlines()
    cues.append((CUE.format(1, 1, 4, first) + CUE.format(2, 5, 9, second)).replace("\n", "\r\n"))
    choose(page, ".field:has(#translation)", "Für Jo.srt", saved := cues[1].encode("cp1252"))
    choose(page, ".field:has(#original)", "film.srt", cues[0].encode())
    status(page).to_contain_text("2 flagged, 1 fixed")
    expect(page.locator(".unfixed")).to_contain_text("Not fixed")
    assert download(page) == ("Für Jo.srt", saved.replace(b"Er ist", b"Sie ist"))
    page.uncheck(".findings input")
    status(page).to_contain_text("2 flagged, 0 fixed")
    assert download(page)[1] == saved


def test_each_result_belongs_to_its_own_input_and_work_can_be_cancelled(visit):
    page = visit(engine := StalledEngine())
    drop(page, "#text", {"first.txt": b"This is slow."})
    expect(page.locator("#translate .actions progress")).to_have_attribute("value", "1")
    drop(page, "#text", {"second.txt": b"Be quick."})
    translations(page).to_have_text("BE QUICK.")
    assert download(page) == ("second.de.txt", b"BE QUICK.")
    engine.is_stalled.clear(), engine.has_stopped.clear()
    submit(page, text="This is slow too.")
    assert engine.is_stalled.wait(60)
    page.click("#translate .cancel")
    status(page).to_have_text("Cancelled.")
    assert engine.has_stopped.wait(60)


def test_the_wrong_language_and_swapped_sides_are_named(visit):
    page, german = visit(FakeEngine()), "Wir sehen uns am Montag vor dem alten Rathaus."
    submit(page, text=german)
    status(page).to_contain_text("This seems to be German")
    page.click("#check-tab")
    submit(page, original=german, translation="We will meet on Monday in front of the town hall.")
    status(page).to_contain_text("the sides look swapped")


def test_typed_text_outlasts_a_file_and_an_old_result_is_marked(visit):
    page = visit(FakeEngine())
    page.fill("#text", "My notes.")
    choose(page, "#translate", "a.srt", CUE.format(1, 1, 3, "Go home.").encode())
    translations(page).to_contain_text("GO HOME.")
    expect(page.locator("#text")).to_have_value("My notes.")
    expect(page.locator("#translate .outdated")).to_be_hidden()
    page.locator("#text").press_sequentially("Hi. ")
    expect(page.locator("#translate .outdated")).to_be_visible()
    submit(page, text="A sentence.")
    translations(page).to_have_text("A SENTENCE.")
    page.select_option("#translate .format select", "srt")
    submit(page)
    status(page).to_have_text("Your text: no SRT timing line; choose another format")


def test_the_translation_is_selected_edited_and_copied_by_itself(visit):
    page = visit(FakeEngine(), context={"permissions": ["clipboard-read", "clipboard-write"]})
    submit(page, text="A 🎉 cat.\nBig dogs.\nRed hens.")
    translations(page).to_have_count(3)
    first, last = (page.locator(".target").nth(i).bounding_box() for i in (0, 2))
    page.mouse.move(first["x"] + 1, first["y"] + 15)
    page.mouse.down()
    page.mouse.move(last["x"] + 300, last["y"] + 15)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()") == "A 🎉 CAT.\nBIG DOGS.\nRED HENS."
    page.click("#translate .edit")
    page.locator(".target").nth(1).fill("Große <Hunde>.")
    page.click("#translate .copy")
    status(page).to_have_text("Copied.")
    expected = "A 🎉 CAT.\nGroße <Hunde>.\nRED HENS."
    assert page.evaluate("navigator.clipboard.readText()") == expected
    assert download(page) == ("text.de.txt", expected.encode())


def test_formality_a_glossary_and_findings_beside_their_sentence(visit):
    page = visit(HintedEngine())
    page.select_option("#formality", "informal")
    choose(page, "#glossary", "terms.csv", "English;German\nlamp;Glühbirne\n".encode("cp1252"))
    submit(page, text="I gave you the lamp.")
    translations(page).to_have_text("I gave du the Glühbirne.")
    page.click("#check-tab")
    submit(
        page,
        original="Good night.\nBring thirty lamps.",
        translation="Gute Nacht.\nBring 13 Birnen.",
    )
    expect(page.locator("#check .findings b")).to_have_text(["terms", "values"])
    row, findings = (
        page.locator(f"#check .{name}").last.bounding_box() for name in ("target", "findings")
    )
    assert (findings["x"], findings["y"]) == pytest.approx(
        (row["x"], row["y"] + row["height"]), abs=1
    )


def test_two_files_dropped_at_once_are_shown_in_step(visit):
    page = visit(FakeEngine(), tab="check")
    english = (
        CUE.format(1, 1, 2, "We sail")
        + CUE.format(2, 2, 4, "at dawn.")
        + CUE.format(3, 6, 8, "Sleep now.")
    )
    german = CUE.format(1, 1, 4, "Wir segeln früh.") + CUE.format(2, 6, 8, "Schlaf jetzt.")
    drop(page, "#check", {"film.de.srt": german.encode(), "film.srt": english.encode()})
    translations(page).to_contain_text(["Wir segeln früh.", "Schlaf jetzt."])
    expect(page.locator("#check .source")).to_contain_text(["at dawn.", "Sleep now."])


def test_arrow_keys_change_the_tab(visit):
    page = visit(FakeEngine())
    for key, tab in (("ArrowRight", "check"), ("ArrowRight", "translate"), ("ArrowLeft", "check")):
        page.keyboard.press(key)
        expect(page.locator(f"#{tab}-tab")).to_be_focused()
        expect(page.locator(f"#{tab}")).to_be_visible()


def test_a_failing_server_gets_plain_messages_and_a_field_for_its_key(visit):
    def break_settings(page):
        page.route("**/frontend/settings", lambda route: route.abort())

    page = visit(FakeEngine(), before=break_settings, api_key="secret")
    submit(page, text="Private words.")
    status(page).to_have_text("The server does not answer.")
    assert "Private" not in page.url

    def as_before_a_restart(route):
        route.fulfill(json=route.fetch().json() | {"keyRequired": False})

    page.route("**/frontend/settings", as_before_a_restart)
    page.route("**/page/translate", lambda route: route.fulfill(status=504, body="<h1>"), times=1)
    submit(page)
    status(page).to_contain_text("gave no usable answer (status 504)")
    expect(page.locator("#key")).to_be_hidden()
    submit(page)
    status(page).to_contain_text("needs the right API key")
    submit(page, key="secret")
    translations(page).to_have_text("PRIVATE WORDS.")


def test_office_files_are_translated_edited_or_refused(visit):
    page = visit(FakeEngine(), max_file=20_000)
    for format in TEXT_PARTS:
        choose(page, "#translate", f"a.{format}", sample(format, "The lamp"))
        status(page).to_contain_text(f"a.{format} is translated")
        assert shown(download(page)[1], format) == "THE LAMP"
        page.click("#translate .edit")
        page.locator(".target", has_text="THE LAMP").last.fill("Die <Lampe> & so")
        name, data = download(page)
        assert (name, shown(data, format)) == (f"a.de.{format}", "Die <Lampe> & so")
    choose(page, "#translate", "a.pdf", b"%PDF-1.7\n" + b"plain words\n" * 20)
    status(page).to_contain_text("a.pdf: a PDF")
    choose(page, "#translate", "a.docx", bytes(20_001))
    status(page).to_contain_text("over this server's 20,000 bytes")
    assert "docx" not in page.inner_text("#translate .format select")
