"""The marks around a Spanish sentence, and options that a run does not read."""

from pathlib import Path

import pytest

from anaphor.translation.options import Options
from anaphor.translation.typography import set_typography
from anaphor.translation.unused import warn_of_unused


@pytest.mark.parametrize(
    ("source", "draft", "languages", "wanted"),
    [
        ("Mr Fox?", "Sr. Fox?", ("en", "es"), "¿Sr. Fox?"),
        ("- Taxi?!", "- Taxi?!", ("en", "es-MX"), "- ¡¿Taxi?!"),
        ("Ana, are you in?", "Ana, ¿estás?", ("en", "es"), "Ana, ¿estás?"),
        ("What?", "¿Qué?", ("en", "es"), "¿Qué?"),
        ("Ana?", "Ana?", ("en", "it"), "Ana?"),
        ("¿Ana?", "¿Ana?", ("es", "en"), "Ana?"),
    ],
)
def test_only_spanish_opens_a_question_with_a_mark(source, draft, languages, wanted):
    assert set_typography(source, draft, languages) == wanted


def test_options_that_something_reads_give_no_warning(caplog):
    options = Options(about="A manual", font="a.ttf")
    warn_of_unused(options, [Path("a.unknown"), Path("b.PDF")], is_built_in=False)
    assert not caplog.messages
    warn_of_unused(options, [Path("a.docx"), None], is_built_in=True)
    assert [message.split()[0] for message in caplog.messages] == ["--about", "--font"]
