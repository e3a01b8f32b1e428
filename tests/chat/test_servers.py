"""The traps of real servers, each in a mock."""

import logging
import socket
import threading
from itertools import chain, repeat

import pytest
from serving import post, running

from anaphor import AnaphorError, Translator
from anaphor.text.hints import SourceSentence
from anaphor.translation.back_end import Monitor, Request, Run
from benchmarks.mock_server import MockServer, Raw, asked, completion, mock_german

SOURCE, TARGET = "The ferry is late.", "Die Fähre hat Verspätung."
KEY = "sk-0123456789abcdef"
LINES = [f"The ferry brought {n} crates to the island that week." for n in range(40)]


def in_turn(*replies):
    """Gives these replies, and then the last one for ever."""
    waiting = chain(replies, repeat(replies[-1]))
    return lambda *_: next(waiting)


def error(status, message):
    return Raw(status, {"error": {"message": message}})


def translate(server, text=SOURCE, **options):
    return Translator.load(server=server.url, **options).translate(text)


def failure(server, **options):
    with server, pytest.raises(AnaphorError) as raised:
        translate(server, **options)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("ANAPHOR_SERVER_TIMEOUT", "0.4")


def test_it_asks_for_a_greedy_bounded_reply_with_no_thinking():
    with MockServer(in_turn(TARGET), ["/models/tower/small.gguf", "text-embedding-x"]) as server:
        assert translate(server) == TARGET
    (body,) = server.bodies
    assert (body["model"], body["temperature"]) == ("/models/tower/small.gguf", 0)
    assert body["max_tokens"] < 100 and body["chat_template_kwargs"] == {"enable_thinking": False}
    assert body["messages"][0]["role"] == "system"  # the folder's name chose no prompt


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"<think>\nIt is about a ship.\n</think>\n\n{TARGET}"),
        completion(TARGET, reasoning="It is about a ship."),
        completion(TARGET, reasoning_content="It is about a ship."),
        completion([{"type": "text", "text": TARGET}]),
    ],
)
def test_thinking_is_left_out(reply):
    with MockServer(in_turn(reply)) as server:
        assert translate(server) == TARGET


def test_a_model_that_must_think_gets_the_room_for_it():
    def reply(body):
        return TARGET if body["max_tokens"] > 1000 else completion(None, "length", reasoning="Hm")

    with MockServer(reply) as server:
        assert translate(server) == TARGET


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(completion(None), "was empty"), (completion("Die Fähre hat", "length"), "was cut off")],
)
def test_no_content_or_a_cut_reply_keeps_the_source(reply, cause, caplog):
    with MockServer(in_turn(reply)) as server:
        assert translate(server) == SOURCE
    assert cause in caplog.text and len(server.bodies) == 3


@pytest.mark.parametrize("status", [503, 429])
def test_it_waits_for_a_server_that_is_loading_or_full(status):
    busy = error(status, "Loading model")
    models = in_turn(busy, Raw(200, {"data": [{"id": "mock"}]}))
    with MockServer(in_turn(busy, busy, TARGET), models) as server:
        assert translate(server) == TARGET


def test_each_wait_has_a_limit(impatient):
    assert "is not ready (HTTP 503: busy)" in failure(MockServer(in_turn(error(503, "busy"))))
    assert "sent no answer in 0.4 seconds" in failure(MockServer(delay=2))


def test_a_server_that_takes_requests_in_turn_is_not_taken_for_silent(monkeypatch):
    monkeypatch.setenv("ANAPHOR_SERVER_TIMEOUT", "1.5")
    turn = threading.Lock()

    def reply(body):
        with turn:
            threading.Event().wait(0.2)
        return "Die Fähre kam."

    with MockServer(reply) as server:
        translator = Translator.load(server=server.url, parallel=10)
        texts = [f"The ferry {name} came." for name in "ABCDEFGHIJ"]
        assert translator.translate(texts, context=0) == ["Die Fähre kam."] * 10


def test_a_server_that_is_down_gives_one_line(refusal):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        assert "is it running?" in refusal("translate", "--server", url, stdin=b"Hello.\n")


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://a/v1", "http://", "http://me:pw@a/v1"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(AnaphorError, match="--server takes") as raised:
        Translator.load(server=url)
    assert "pw" not in str(raised.value)


def test_a_missing_or_unnamed_model_gives_the_choice():
    unknown = MockServer(in_turn(error(404, "model not found")), ["a:1b", "b:2b"])
    assert failure(unknown, model="c").endswith("(HTTP 404: model not found); it has a:1b, b:2b")
    assert failure(MockServer(models=["a", "b"])).endswith("give --model: a, b")
    assert "lists no model" in failure(MockServer(models=[]))


def test_another_model_that_answers_is_named(caplog):
    answer = Raw(200, completion(TARGET).body | {"model": "loaded"})
    with MockServer(in_turn(answer)) as server:
        translate(server, model="wanted")
    assert "has no model wanted, and answers with loaded" in caplog.text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(200, {"error": "No models loaded."}), "can't run mock (HTTP 200: No models loaded.)"),
        (error(500, "out of\nmemory\x1b[0m"), "can't run mock (HTTP 500: out of memory [0m)"),
        (Raw(200, b"<html>"), "does not answer with chat completions"),
        (Raw(200, {"choices": []}), "does not answer with chat completions"),
    ],
)
def test_a_server_that_fails_every_request_ends_the_run(reply, cause):
    assert cause in failure(MockServer(in_turn(reply)))


def test_a_sentence_that_the_server_fails_on_does_not_end_the_run(caplog):
    with MockServer(lambda body: error(500, "bad") if "odd" in asked(body) else TARGET) as server:
        assert translate(server, ["This is odd.", SOURCE]) == ["This is odd.", TARGET]
    assert "the server refused it (HTTP 500: bad)" in caplog.text


def test_fields_and_roles_that_a_server_refuses_are_left_out():
    def reply(body):
        if "reasoning_effort" in body:
            return error(400, "unknown field reasoning_effort")
        return error(500, "no system role") if body["messages"][0]["role"] == "system" else TARGET

    with MockServer(reply) as server:
        assert translate(server) == TARGET
    assert "chat_template_kwargs" in server.bodies[-1]


@pytest.mark.parametrize("is_silent", [False, True])
def test_a_prompt_that_is_refused_or_cut_is_sent_again_shorter(is_silent):
    def reply(body):
        tokens = sum(len(message["content"]) for message in body["messages"]) // 4
        if tokens <= 128:
            return completion(mock_german(asked(body)), usage={"prompt_tokens": tokens})
        cut = completion("Worum geht es denn hier eigentlich?", usage={"prompt_tokens": 128})
        return cut if is_silent else error(400, "the request exceeds the available context size")

    with MockServer(reply) as server:
        assert translate(server, LINES) == list(map(mock_german, LINES))
    assert len(server.bodies) < 1.4 * len(LINES)  # it learns how much fits


def test_the_key_is_sent_but_never_shown_or_redirected(monkeypatch, caplog):
    monkeypatch.setenv("ANAPHOR_SERVER_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with MockServer() as other:
        moved = MockServer(in_turn(Raw(307, {}, [("Location", f"{other.url}/chat/completions")])))
        assert "redirects" in failure(moved)
    assert set(moved.keys) == {f"Bearer {KEY}"} and not other.keys
    assert failure(MockServer(in_turn(error(401, f"bad key {KEY}")))).endswith("bad key [key])")
    with MockServer(in_turn(f"Der Schlüssel ist {KEY}.")) as server:
        assert translate(server) == SOURCE
    assert KEY not in caplog.text


def test_a_loopback_address_uses_no_proxy(monkeypatch):
    with MockServer() as proxy, MockServer(in_turn(TARGET)) as server:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert translate(server) == TARGET
    assert not proxy.keys


def test_a_run_that_the_server_ends_resumes_with_the_same_requests(tmp_path, impatient):
    (source := tmp_path / "a.txt").write_text("\n".join(LINES[:12]))
    with MockServer() as unbroken:
        Translator.load(server=unbroken.url).translate_file(source, tmp_path / "whole.txt")
    failing = MockServer(lambda b: error(503, "") if " 7 " in asked(b) else mock_german(asked(b)))
    with failing, pytest.raises(AnaphorError):
        Translator.load(server=failing.url).translate_file(source, tmp_path / "b.txt")
    assert not (tmp_path / "b.txt").exists()
    with MockServer() as resumed:
        Translator.load(server=resumed.url).translate_file(source, tmp_path / "b.txt")
    assert resumed.bodies == unbroken.bodies[7:]
    assert (tmp_path / "b.txt").read_text() == (tmp_path / "whole.txt").read_text()


def test_parallel_requests_run_at_once_and_keep_each_line_in_its_place():
    together = threading.Barrier(8, timeout=20)

    def reply(body):
        together.wait()
        return mock_german(asked(body))

    with MockServer(reply) as server:
        assert translate(server, LINES, parallel=8) == list(map(mock_german, LINES))
    opening = next(body for body in server.bodies if asked(body) == LINES[5])
    assert LINES[4] in opening["messages"][-1]["content"]  # which another lane is translating


def test_a_silent_server_does_not_keep_a_run_from_being_cancelled():
    free = threading.Event()

    def advance(characters):
        if server.bodies:
            raise KeyboardInterrupt

    with MockServer(lambda body: free.wait(20) and TARGET) as server:
        back_end = Translator.load(server=server.url).back_end
        with pytest.raises(KeyboardInterrupt):
            back_end.draft([Run([Request(SourceSentence(SOURCE))])], Monitor(advance))
        assert len(server.bodies) == 1 and len(server.keys) == 1
        free.set()


def test_our_server_takes_any_pair_and_a_slow_reply_holds_up_no_other_client():
    waiting, free = threading.Event(), threading.Event()

    def reply(body):
        if "slow" in asked(body):
            waiting.set()
            free.wait(20)
        if "broken" in asked(body):
            return Raw(200, b"")
        return "El ferry llega tarde." if "into Spanish (Mexico)" in str(body) else TARGET

    with MockServer(reply) as server, running(Translator.load(server=server.url).back_end) as url:
        route = f"{url}/translate"
        slow = threading.Thread(target=post, args=[route], kwargs={"q": "The slow ferry is late."})
        slow.start()
        assert waiting.wait(20)
        assert post(route, q=SOURCE, target="es-mx")[1]["translatedText"] == "El ferry llega tarde."
        assert slow.is_alive()
        free.set()
        slow.join()
        _, answer = post(route, q="Le bateau est en retard depuis ce matin.", source="auto")
        assert answer["detectedLanguage"]["language"] == "fr"
        assert post(route, q=SOURCE, target="xx")[0] == 400
        assert post(route, q="It is broken.")[0] == 502


def test_our_server_answers_from_its_memory_without_the_model(tmp_path):
    memory = tmp_path / "de.po"
    memory.write_text(f'msgid "{SOURCE}"\nmsgstr "{TARGET}"\n', "utf-8")
    with MockServer() as server:
        back_end = Translator.load(server=server.url).back_end
        with running(back_end, memories=(memory,)) as url:
            assert post(f"{url}/translate", q=SOURCE)[1]["translatedText"] == TARGET
            assert not server.bodies
            assert post(f"{url}/translate", q=SOURCE, target="nl")[1]["translatedText"] != TARGET


def test_serve_offers_german_and_french_unasked_and_a_servers_model_if_asked(cli, monkeypatch):
    served = []
    monkeypatch.setattr("anaphor.server.run.serve", lambda back_ends, *_: served.append(back_ends))
    monkeypatch.setattr(Translator, "load", lambda name, **own: Translator((name, own["server"])))
    assert cli("serve", "--port=0").status == 0
    assert cli("serve", "--port=0", "--server=http://127.0.0.1/v1", "--model=a:1b").status == 0
    built_in = [("en-de-base", None), ("en-fr-base", None)]
    assert served == [built_in, [("a:1b", "http://127.0.0.1/v1")]]
