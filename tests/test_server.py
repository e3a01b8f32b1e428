"""The API, through a running server."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from conftest import ROOT
from fakes import Backend
from libretranslatepy import LibreTranslateAPI
from serving import fetch, post, running, upload

from anaphor.documents.formats import read_document
from anaphor.documents.passage import Options
from anaphor.documents.pipeline import Pipeline
from anaphor.server.run import listen
from anaphor.server.worker import Translation, Worker

DOG, HUND = "The dog is old.", "Der Hund ist alt."


@pytest.fixture(scope="module")
def server(translator):
    with running(translator, max_characters=2000, max_file=5000) as address:
        yield address


def test_libretranslates_own_client(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = LibreTranslateAPI(server)
    assert client.translate(DOG, "en", "de") == HUND
    assert client.detect("Der Hund schläft im Garten.")[0]["language"] == "de"
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["de"]}


def test_a_list_gets_lists(server):
    _, answer = post(
        f"{server}/translate", q=[DOG, "", "We left early."], source="auto", alternatives=2
    )
    assert answer["translatedText"][:2] == [HUND, ""]
    assert [found["language"] for found in answer["detectedLanguage"]] == ["en"] * 3
    assert [len(set(others)) for others in answer["alternatives"]] == [2, 0, 2]
    assert HUND not in answer["alternatives"][0]


def test_html_the_query_string_and_earlier_turns(server):
    _, answer = post(f"{server}/translate", q="<p>The <b>dog</b> is old.</p>", format="html")
    assert answer == {"translatedText": "<p>Der <b>Hund</b> ist alt.</p>"}
    _, _, body = fetch(f"{server}/translate?q=The+dog+is+old.&source=en&target=de", b"")
    assert json.loads(body) == {"translatedText": HUND}
    for turn, pronoun in (
        ("I have a new lamp.", "Sie "),
        (["I have a new computer.", "Ich habe einen neuen Rechner."], "Er "),
    ):
        _, answer = post(f"{server}/translate", q="It is very big.", context=[turn])
        assert answer["translatedText"].startswith(pronoun)


@pytest.mark.parametrize("text", ["Hello", "OK", "Good morning!", "Thanks", "42"])
def test_a_few_english_words_are_not_turned_away(server, text):
    assert (
        post(f"{server}/translate", q=text, source="auto")[1]["detectedLanguage"]["language"]
        == "en"
    )


def test_check(server):
    texts = {
        "q": "Where is the lamp?\nIt is broken.",
        "translation": "Wo ist die Lampe?\nEr ist kaputt.",
    }
    _, answer = post(f"{server}/check", mentions=True, **texts)
    (finding,) = answer["pronouns"]
    assert (finding["line"], finding["flagged"], finding["antecedent"]) == (2, True, "lamp")
    assert answer["fixedText"] == "Wo ist die Lampe?\nSie ist kaputt."
    assert [11, 16] in answer["mentions"]["translation"]


def test_a_file_is_fetched_by_its_secret_until_it_expires(server, translator):
    source = (ROOT / "examples" / "harbour.srt").read_text("utf-8")
    _, answer = upload(f"{server}/translate_file", "../a b.srt", source.encode("utf-16"))
    _, headers, body = fetch(url := answer["translatedFileUrl"])
    assert body.decode() == translator.translate(source, format="srt")
    assert headers["Content-Disposition"] == "attachment; filename*=UTF-8''a%20b.de.srt"
    assert fetch(url.replace("download_file/", "download_file/x"))[0] == 400
    with running(translator, download_seconds=0.5) as other:
        _, answer = upload(f"{other}/translate_file", "a.txt", DOG.encode())
        time.sleep(0.6)
        assert fetch(answer["translatedFileUrl"])[0] == 400


@pytest.mark.parametrize(
    "parameters",
    [
        *({"q": q} for q in ("", [], None, 5, ["a", 5], {"a": 1}, "a" * 2001, "\ud800", "a\0")),
        *({"source": code} for code in ("fr", "", 7)),
        {"target": "auto"},
        {"source": "auto", "q": "Le chien dort dans le jardin depuis ce matin."},
        {"format": "docx"},
        {"format": "html", "q": "<b>" * 300 + "Hello"},
        *({"alternatives": count} for count in (-1, "many", 10**400, float("nan"), [1])),
        *({"context": turns} for turns in ("a", [["a"]], [5], {"a": 1}, ["a" * 2001])),
    ],
)
def test_a_bad_request_gets_a_400(server, parameters):
    status, answer = post(f"{server}/translate", **({"q": DOG} | parameters))
    assert (status, list(answer)) == (400, ["error"])


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        *(("application/json", body) for body in (b"{", b"[1]", b"\xff", b"[" * 50_000)),
        ("application/json", b" " * 3_000_000),
        ("application/x-www-form-urlencoded", b"q=%ff&source=en&target=de"),
        ("multipart/form-data", b"a"),
        ("multipart/form-data; boundary=cut", b"not a form"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_body_gets_a_400_and_the_server_goes_on(server, kind, body):
    status, _, answer = fetch(f"{server}/translate", body, Content_Type=kind)
    assert (status, list(json.loads(answer))) == (400, ["error"])
    assert post(f"{server}/translate", q=DOG) == (200, {"translatedText": HUND})


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.exe", b"a"), ("a.txt", b"a " * 3000), ("a.txt", b"a\0\0\1\0"), ("a.srt", b"Hello")],
    ids=range(4),
)
def test_a_bad_file_gets_a_400(server, name, data):
    assert upload(f"{server}/translate_file", name, data)[0] == 400


def test_the_key_and_cors(server, translator):
    origin = {"Origin": "https://example.org"}
    assert "Access-Control-Allow-Origin" not in fetch(f"{server}/languages", **origin)[1]
    with running(translator, api_key="sésame", origins=("https://example.org",)) as address:
        for route in ("translate", "detect", "check", "translate_file"):
            assert post(f"{address}/{route}", q=DOG, api_key="no")[0] == 403
        assert post(f"{address}/translate", q=DOG)[0] == 403
        assert post(f"{address}/translate", q=DOG, api_key="sésame")[0] == 200
        for route in ("languages", "health", "frontend/settings"):
            status, headers, body = fetch(f"{address}/{route}", **origin)
            assert (status, headers["Access-Control-Allow-Origin"]) == (200, origin["Origin"])
        assert json.loads(body)["keyRequired"]


def test_many_clients_each_get_their_own_answer(server):
    texts = [f"I have a new {'lamp' if i % 2 else 'key'}. It is big.\t{i}" for i in range(32)]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda q: post(f"{server}/translate", q=q)[1], texts))
    for i, answer in enumerate(answers):
        assert answer["translatedText"].endswith(f"{'Sie' if i % 2 else 'Er'} ist groß.\t{i}")


def test_a_full_queue_gets_a_429(translator, monkeypatch):
    inside, free = Event(), Event()
    monkeypatch.setattr(Worker, "_run", lambda *_: (inside.set(), free.wait(), [[["ja"]]])[2])
    with running(translator, max_waiting=1) as address, ThreadPoolExecutor(1) as pool:
        first = pool.submit(post, f"{address}/translate", q=DOG)
        inside.wait(60)
        status = post(f"{address}/translate", q=DOG)[0], fetch(f"{address}/health")[0]
        free.set()
        assert (*status, first.result()[0]) == (429, 200, 200)


def test_waiting_requests_share_a_batch_but_no_context_and_no_fault():
    backend = Backend(lambda text: 1 / 0 if "bad" in text else text.upper())
    worker, free = Worker(Pipeline(backend, context=3)), Event()

    def together(*texts):
        free.clear()
        worker.call(free.wait)
        jobs = [Translation([read_document(text, "lines", Options())]) for text in texts]
        futures = list(map(worker.translate, jobs))
        free.set()
        return [
            type(future.exception()) if future.exception() else future.result()
            for future in futures
        ]

    assert together("A lamp.", "It shines.") == [[["A LAMP."]], [["IT SHINES."]]]
    assert (backend.batches, backend.waves) == ([["A lamp.", "It shines."]], [])
    assert together("A bad one.", "A door.") == [ZeroDivisionError, [["A DOOR."]]]
    worker.close()


def test_the_command_listens_on_loopback_and_stops_cleanly(toy_model):
    command = [sys.executable, "-m", "anaphor", "serve", "--port=0", f"--model={toy_model}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            assert fetch(f"{address}/health")[2] == b'{"status":"ok"}'
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.stderr.read(), process.wait(60)) == ("", 0)


def test_a_port_in_use_is_refused(refusal):
    with listen("127.0.0.1", 0) as taken:
        assert "can't listen" in refusal("serve", "--port", taken.getsockname()[1])
