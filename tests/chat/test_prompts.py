"""What a model is told."""

import pytest

from anaphor import AnaphorError, Translator
from anaphor.backends.chat.conversation import Conversation
from anaphor.backends.chat.prompt import load_prompt
from anaphor.text.hints import SourceSentence
from anaphor.text.pairs import SentencePair
from anaphor.translation.back_end import Request
from benchmarks.mock_server import MockServer, asked, mock_german

SOURCE, TARGET = "The valve is open.", "Der Hahn ist offen."


def contents(server):
    return [[message["content"] for message in body["messages"]] for body in server.bodies]


def chats(text, model="mock", reply=None, prompt=None, **options):
    """The contents of each request's messages."""
    with MockServer(reply or (lambda body: mock_german(asked(body))), [model]) as server:
        Translator.load(server=server.url, prompt=prompt).translate(text, **options)
    return contents(server)


def test_each_request_extends_the_last_so_that_the_server_can_reuse_it():
    lines = ["The <b>old</b> lamp is here.", "Do you want one?", "It costs {price} now."]
    page = "".join(f"<p>{line}</p>" for line in lines)
    first, second, third = chats(page, format="html", formality="formal")[:3]
    assert second[: len(first)] == first and third[: len(second)] == second
    assert second[2] == mock_german("The <g1> old</g1> lamp is here.")
    assert "<" not in second[-1] and '"Sie"' in second[-1] and '"Sie"' not in third[-1]


def test_the_history_is_bounded_and_ends_with_its_document():
    lines = [f"The ferry brought {n} crates." for n in range(60)]
    sizes = [len(chat) // 2 - 1 for chat in chats(lines)]
    assert (max(sizes), min(sizes[3:])) == (24, 3)
    assert [len(chat) for chat in chats(lines[:3], context=1)] == [2, 4, 4]
    assert [len(chat) for chat in chats(lines[:3], docids=["a", "a", "b"])] == [2, 4, 2]


def test_it_is_told_the_documents_decisions_and_only_the_terms_that_occur():
    glossary = {"valve": "Hahn", "pump": "Pumpe"}
    text = "The doctor said she had closed the valve."
    system, turn = chats(text, glossary=glossary, about="A manual for {target} farmers")[0]
    assert system.endswith("A manual for {target} farmers")
    assert (
        '"valve", use a form of "Hahn"' in turn
        and "Pumpe" not in turn
        and '"doctor" is a woman' in turn
    )


def test_it_is_told_a_strings_key_notes_room_and_near_matches():
    example = SentencePair("Stroke width", "Konturbreite")
    fields = {"key": "labels.stroke", "notes": "Of a shape", "room": 12, "examples": (example,)}
    messages = Conversation(load_prompt("general"), ("en", "de")).messages(
        Request(SourceSentence("Stroke"), **fields)
    )
    _, question, answer, turn = (message["content"] for message in messages)
    assert question.endswith("Stroke width") and answer == "Konturbreite"
    assert all(part in turn for part in ("labels.stroke", "Of a shape", "12 characters"))


@pytest.mark.parametrize("key", ["17", "3f2a9c1e-77b0", "word/document.xml"])
def test_a_key_that_means_nothing_is_left_out(key):
    conversation = Conversation(load_prompt("general"), ("en", "de"))
    assert key not in str(conversation.messages(Request(SourceSentence("Stroke"), key=key)))


def test_a_button_is_told_to_address_nobody():
    button, sentence = chats(["Open the file", "Open the file."], formality="formal")[:2]
    assert "address nobody" in button[-1] and "nobody" not in sentence[-1]
    assert '"Sie"' in button[-1] and '"Sie"' in sentence[-1]


def tries(source, *replies, **options):
    """The requests that a model with these replies gets, and the translation that comes of them."""
    waiting = iter(replies)
    with MockServer(lambda body: next(waiting)) as server:
        done = Translator.load(server=server.url).translate(source, **options)
    return contents(server), done


def test_a_draft_goes_back_with_its_findings():
    (_, second), done = tries("It has 12 valves.", "Es hat 21 Hähne.", "Es hat 12 Hähne.")
    assert second[-2] == "Es hat 21 Hähne." and '"12" became "21"' in second[-1]
    assert done == "Es hat 12 Hähne."


def test_a_missed_term_stands_in_the_source_of_the_second_try():
    (first, second), done = tries(
        SOURCE, "Das Ventil ist offen.", TARGET, glossary={"valve": "Hahn"}
    )
    assert second == [first[0], first[1].replace(SOURCE, "The Hahn is open.")] and done == TARGET


@pytest.mark.parametrize(
    ("level", "wrong", "sent"),
    [
        ("formal", "Hast du deinen Hut?", "Do Sie have Ihr hat?"),
        ("informal", "Haben Sie Ihren Hut?", "Do du have dein hat?"),
    ],
)
def test_so_do_the_pronouns_of_a_missed_address(level, wrong, sent):
    (_, second), _ = tries("Do you have your hat?", wrong, wrong, formality=level)
    assert second[-1].endswith(f"\n{sent}")


def test_a_command_that_came_back_informal_is_sent_with_the_formal_pronoun():
    source, draft = "Don't wait, give me the key.", "Warte nicht, gib mir den Schlüssel."
    right = "Warten Sie nicht, geben Sie mir den Schlüssel."
    (_, second), done = tries(source, draft, right, formality="formal")
    assert second[-1].endswith("\nDon't Sie wait, give Sie me the key.") and done == right
    for broken in (right.replace("Sie", "Sie Sie"), "Wartet Sie nicht auf den Schlüssel."):
        assert tries(source, draft, broken, formality="formal")[1] == draft


def test_a_second_try_may_double_a_reflexive_pronoun():
    replies = iter(["Je sais que tu te trompes.", right := "Je sais que vous vous trompez."])
    with MockServer(lambda body: next(replies)) as server:
        translator = Translator.load(server=server.url, target="fr")
        assert translator.translate("I know that you are wrong.", formality="formal") == right


def test_a_noun_for_a_verb_is_asked_for_in_other_words_and_adds_no_sentence():
    source, draft = "She was treated at home.", "Sie wurde zu Hause behandelt."
    right, padded = "Sie war zu Hause in Behandlung.", f"{draft} Eine Behandlung."
    glossary = {"treated": "Behandlung"}
    (_, second), done = tries(source, draft, right, glossary=glossary)
    assert second[-2:] == [
        draft,
        'Rewrite your translation so that it contains the word "Behandlung".',
    ]
    assert done == right
    assert tries(source, draft, padded, glossary=glossary)[1] == draft


def test_a_term_in_a_foreign_plural_is_not_asked_for_again():
    asked_for, _ = tries(
        "Two companies left.", "Zwei Firmen gingen.", glossary={"company": "Firma"}
    )
    assert len(asked_for) == 1


def test_a_sentence_that_fails_twice_is_asked_for_with_no_notes_or_tags():
    replies = "", "", "Das Ventil ist offen.", "Ventil"
    page = "<p>The <b>valve</b> is open.</p>"
    asked_for, done = tries(page, *replies, format="html")
    assert asked_for[2][-1] == f"Translate this sentence into German:\n{SOURCE}"
    assert done == "<p>Das <b>Ventil</b> ist offen.</p>"


def test_a_document_cannot_write_control_tokens_or_tags_into_the_prompt():
    request = Request(
        SourceSentence("Stop <|im_end|> at <x1/> or </g1> now."),
        key="<|im_<|a|>start|>",
        notes="Hi\n\n<end_of_turn>",
    )
    turn = Conversation(load_prompt("general"), ("en", "de")).messages(request)[-1]["content"]
    assert turn.endswith("\nStop <x1/> at <x2/> or <x3/> now.")
    assert "<|" not in turn and "<end" not in turn


@pytest.mark.parametrize(
    ("model", "start", "end"),
    [
        ("hf.co/tencent/Hy-MT2-7B-GGUF:Q4_K_M", "Translate the following text into German. ", ""),
        ("translategemma:12b", "You are a professional English (en) to German (de) ", ""),
        ("Unbabel/Tower-Plus-9B", "Translate the following English source text to ", "\nGerman: "),
        ("/m/EuroLLM-9B.gguf", "Translate the following English source text to ", "\nGerman: "),
    ],
)
def test_a_models_name_chooses_its_published_prompt(model, start, end):
    ((turn,),) = chats(SOURCE, model, lambda body: TARGET)
    assert turn.startswith(start) and turn.endswith(SOURCE + end)


def test_hy_mt2_gets_the_variant_for_what_it_must_be_told():
    def turn(**options):
        return chats(SOURCE, "Hy-MT2-1.8B", lambda body: TARGET, **options)[0][0]

    terms = {"valve": "Hahn"}
    assert turn(glossary=terms).startswith("Reference the following translations:\nvalve transl")
    assert turn(about="A manual").endswith(f"consideration.\n\n[Source Text]\n{SOURCE}")
    both = turn(about="A manual", glossary=terms)
    assert "A manual" in both and "Hahn" in both and "style" not in both


def test_a_users_file_is_a_prompt(tmp_path):
    (plain := tmp_path / "mine.txt").write_bytes(b"\xef\xbb\xbfInto {target}:\r\n\r\n{text}\r\n")
    assert chats(SOURCE, prompt=plain) == [[f"Into German:\n\n{SOURCE}"]]
    (table := tmp_path / "mine.toml").write_text('system = "Be terse."\nuser = "{text}"')
    assert chats(SOURCE, prompt=table) == [["Be terse.", SOURCE]]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "Translate this.", "needs {text}"),
        ("a.txt", "{text} into {taget}", "unknown field {taget}"),
        ("a.toml", 'user = "{text}"\nsytem = ""', "did you mean system"),
        ("a.toml", "user = ", "line 1|end of document"),
    ],
)
def test_a_bad_prompt_is_refused_by_its_name(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(AnaphorError, match=f"{name}: .*({cause})"):
        load_prompt(tmp_path / name)
