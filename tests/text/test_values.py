"""Values as German writes them, and its quotation marks."""

import pytest

from anaphor.discourse.values import Values
from anaphor.text.quotes import set_quotes
from anaphor.text.values.writing import value_writer

WRITER = value_writer("en", "de")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("2,048.50", "2.048,50"),
        ("0.0450", "0,0450"),
        ("1200", "1200"),
        ("$7,300.00", "7.300,00 $"),
        ("£2.75bn", "2,75 Mrd. £"),
        ("US$5m", "5 Mio. US$"),
        ("5m", "5 m"),
        ("4.625%", "4,625 %"),
        ("300 feet", "300 Fuß"),
        ("2.5 miles", "2,5 Meilen"),
        ("forty", "vierzig"),
        ("two hundred and five", "205"),
        ("4:10 a.m", "4:10 Uhr"),
        ("12:05 AM", "0:05 Uhr"),
        ("12pm", "12 Uhr"),
        ("8.15 p.m", "20:15 Uhr"),
        ("7 to 9 p.m", "19 Uhr to 21 Uhr"),
        ("10-2pm", "10 Uhr-14 Uhr"),
        ("half past twelve", "halb eins"),
        ("a quarter to six", "5:45 Uhr"),
        ("11/30/1984", "30.11.1984"),
        ("30/11/84", "30.11.84"),
    ],
)
def test_a_value_is_written_as_the_target_language_does(source, target):
    assert Values(WRITER).localise(source) == target


@pytest.mark.parametrize(
    "text",
    [
        *("version 2.10", "v1.5", "1.2.3", "on Ubuntu 22.04", "2.1 Setup", "A320", "in 1999"),
        *("+44 20 7946 0000", "555-0100", "2027-03-04", "05/06/2027", "won 3:10", "1" * 40),
    ],
)
def test_what_stays_as_it_is(text):
    assert Values(WRITER).localise(text) == text


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (["on 25/06/2027"], "05.06.2027"),
        (["6/25/27"], "06.05.2027"),
        (["6/25/27", "25/6/27"], None),
    ],
)
def test_a_documents_other_dates_settle_which_comes_first(others, expected):
    values = Values(WRITER)
    values.learn(others)
    assert values.localise("05/06/2027") == (expected or "05/06/2027")


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("It is 12,500.75.", "Es sind 12 500,75.", "Es sind 12.500,75."),
        ("It is 2.125 or 2,125.", "2,125 oder 2.125", "2,125 oder 2.125"),
        ("Version 1.5 is 1.5 times as fast.", "Version 1.5 ist 1,5-mal so schnell.", None),
        ("Born on 12/25/1990.", "Geboren am 12/25/1990.", "Geboren am 25.12.1990."),
        ("Born on 25/12/1990.", "Geboren am 25/12/1990.", None),
        ("It is 1.5 km.", "Es sind 1.5 km, nicht 21.5.", "Es sind 1,5 km, nicht 21.5."),
    ],
)
def test_a_drafts_separators_are_mended(source, draft, expected):
    assert WRITER.respell(source, draft) == (expected or draft)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Er sagte: "Geh."', "Er sagte: „Geh.“"),
        ('Nie", sagte sie, "nie', "Nie“, sagte sie, „nie"),
        ("“Sag 'geht's gut'.”", "„Sag ‚geht's gut‘.“"),
        ("„So“ geht's bei Hans' Vater", "„So“ geht's bei Hans' Vater"),
        ('Ein 12" großes ("Top 10" genannt)', 'Ein 12" großes („Top 10“ genannt)'),
    ],
)
def test_quotation_marks(text, expected):
    assert set_quotes(text, "de") == expected


def test_a_quotation_opens_after_an_elision():
    assert set_quotes("""(l'"eau") et "d'or" """, "fr") == "(l'«eau») et «d'or» "
