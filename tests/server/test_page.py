"""The web page in headless Chromium."""

import os
import shutil

import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright
from serving import running

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(engines):
    names = (os.environ.get("ANAPHOR_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH, or in ANAPHOR_CHROMIUM")
    with running(engines) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser, address
        browser.close()


@pytest.fixture
def page(site):
    browser, address = site
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
    page.goto(address)
    page.wait_for_selector("body[data-ready]")
    yield page
    page.close()
    assert not faults


def test_a_pronoun_shows_its_antecedent_to_the_keyboard_and_the_mouse(page):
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


def test_a_dropped_file_is_translated_and_offered(page, translator):
    source = (ROOT / "examples" / "harbour.srt").read_text("utf-8")
    make = """bytes => { const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "a.srt")); return transfer; }"""
    transfer = page.evaluate_handle(make, list(source.encode("utf-16")))
    page.dispatch_event("#text", "drop", {"dataTransfer": transfer})
    with page.expect_download() as download:
        page.click("#translate .download")
    assert download.value.suggested_filename == "a.de.srt"
    assert download.value.path().read_text("utf-8") == translator.translate(source, format="srt")


def test_checking_on_a_narrow_screen_keeps_text_as_text(page):
    tag = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#check-tab")
    page.fill("#original", f"{tag}\nWhere is the lamp? It is broken.")
    page.fill("#translation", "Ja.")
    page.click("#check .main")
    expect(page.locator("#check .error")).to_contain_text("unequal line counts")
    page.fill("#translation", f"{tag}\nWo ist die Lampe? Er ist kaputt.")
    page.click("#check .main")
    page.hover(".flagged")
    expect(page.locator("#tip")).to_contain_text("Should be “Sie”")
    expect(page.locator("#check .result p", has_text=tag)).to_have_count(2)
    assert page.locator(".result script, .result img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
