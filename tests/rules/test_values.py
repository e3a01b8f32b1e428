"""The rule for values, and what `translate` does about its findings."""

import re

import pytest
from fakes import FakeEngine, HintedEngine, follow_hints, neural, translate
from hypothesis import given
from hypothesis import strategies as st

from anaphor.formats.plain.lines import from_lines
from anaphor.rules.table import sentence_rules
from anaphor.text.hints import SourceSentence
from anaphor.text.values.writing import value_writer
from anaphor.translation.driver import translate_documents
from anaphor.translation.job import Job
from anaphor.translation.options import Options
from anaphor.translation.report import Report


def messages(source, target):
    return [v.message for v in sentence_rules("en", "de")["values"](SourceSentence(source), target)]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("It cost $2.5m.", "Es kostete 2,5 Millionen US-Dollar."),
        ("It cost $2.5m.", "Es kostete 2.500.000 $."),
        ("From £5m to £10m.", "Von 5 bis 10 Millionen Pfund."),
        ("A 20% rise.", "Ein 20-prozentiger Anstieg."),
        ("Some 80,000 came.", "Etwa 80 000 kamen."),
        ("She is twenty-one.", "Sie ist einundzwanzig."),
        ("A three-year plan for the two.", "Ein Dreijahresplan für die beiden."),
        ("At 7 p.m.", "Um 19 Uhr."),
        ("At 7 p.m.", "Um sieben Uhr abends."),
        ("From 8 a.m. to 4 p.m.", "Von 8 bis 16 Uhr."),
        ("At half past six.", "Um halb sieben."),
        ("At half past six.", "Um 18.30 Uhr."),
        ("On 11/30/1984.", "Am 30. November 1984."),
        ("On March 3rd.", "Am 3.3."),
        ("They won 21-15 in the '90s.", "Sie siegten in den 1990ern 21:15."),
        ("Get version 2.10.", "Hol Version 2.10."),
        ("One of the Second World War's.", "Aus dem 2. Weltkrieg."),
    ],
)
def test_a_value_may_be_written_in_any_usual_way(source, target):
    assert messages(source, target) == []


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("At 4:30 a.m.", "Um 16.30 Uhr.", '"4:30 a.m" became "16.30 Uhr"'),
        ("At 7 p.m.", "Um 7 Uhr.", '"7 p.m" became "7 Uhr"'),
        ("At 8 a.m.", "Um 08:30.", '"8 a.m" became "08:30"'),
        ("At half past six.", "Um halb sechs.", '"half past six" became "halb sechs"'),
        ("It cost £2bn.", "Es kostete 2 Mrd. €.", '"£2bn" became "2 Mrd. €"'),
        ("It cost 2 billion.", "Es kostete 2 Billionen.", '"2 billion" became "2 Billionen"'),
        ("It is 300 feet.", "Es sind 300 Meter.", '"300 feet" became "300 Meter"'),
        ("Up 4.625%.", "Plus 4,62 %.", '"4.625%" became "4,62 %"'),
        ("Up 4.625%.", "Plus 4.625 %.", '"4.625%" became "4.625 %"'),
        ("For forty years.", "Seit vierzehn Jahren.", '"forty" became "vierzehn"'),
        ("Get version 2.10.", "Hol Version 2,1.", '"2.10" became "2,1"'),
        ("On 11/30/1984.", "Am 11./30/1984.", '"11/30/1984" is missing or changed'),
        ("On June 3.", "Am 3. Juli.", "a date's month is missing or changed"),
        ("Room 12 is free.", "Das Zimmer ist frei.", '"12" is missing or changed'),
        ("The room is free.", "Zimmer 12 ist frei.", '"12" is not in the source'),
    ],
)
def test_a_changed_lost_or_added_value_is_found(source, target, message):
    assert messages(source, target) == [message]


def test_a_wrong_value_is_tried_again_with_its_hint():
    engine = HintedEngine(lambda s: [f"Um {s.hints[0].value if s.hints else '16.30 Uhr'} los."])
    assert (
        translate("Go at 4:30 a.m. sharp.", engine=engine, formality="free") == "Um 4:30 Uhr los."
    )
    assert [bool(sentence.hints) for sentence in engine.sentences[:2]] == [False, True]


def test_a_model_without_hints_gets_a_placeholder_for_a_value_that_it_changed():
    def change(text):
        return text.replace("Go at", "Geh um").replace("4:30 am", "16.30 Uhr")

    assert translate("Go at 4:30 am!", change=change) == "Geh um 4:30 Uhr!"


def test_a_model_that_alters_even_that_gets_a_placeholder():
    def change(text):
        return re.sub("feet|Fuß", "Meter", text.replace("It is", "Es sind"))

    assert translate("It is 300 feet.", change=change) == "Es sind 300 Fuß."


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("It cost $1,800.50.", "Es kostete $1,800.50.", "Es kostete 1.800,50 $."),
        ("For £2m, or US$ 3.", "Für £2 Millionen oder US$ 3.", "Für 2 Millionen £ oder 3 US$."),
        ("A $5 note for $5-10.", "Ein $5-Schein für $5-10.", "Ein $5-Schein für $5-10."),
        ("From $5-$10.", "Ab $5-$10.", "Ab $5-$10."),
        ("It cost $5.", "Es kostete $5 Dollar.", "Es kostete $5 Dollar."),
    ],
)
def test_a_currency_sign_goes_where_the_target_has_it(source, written, expected):
    assert value_writer("en", "de").respell(source, written) == expected


def test_a_date_that_nothing_settles_is_kept_and_reported(caplog):
    assert translate("Due 05/06/2027.\n05/06/2027") == "DUE 05/06/2027.\n05/06/2027"
    assert caplog.text.count("could be read with the day or the month first") == 2
    caplog.clear()
    assert translate("Due 05/06/2027.\n6/25/2027") == "DUE 06.05.2027.\n25.06.2027"
    assert not caplog.records


def test_cells_with_no_words_are_localised_unless_they_are_versions():
    engine, table = FakeEngine(), "<tr><th>{}</th></tr><tr><td>{}</td><td>{}</td></tr>"
    result = translate(table.format("Cost", "$1,800", "2.10"), "html", engine=engine)
    assert result == table.format("COST", "1.800 $", "2,10") and engine.seen == ["Cost"]
    assert translate("Version\n2.10\n1,800") == "VERSION\n2.10\n1.800"


VALUES = st.one_of(
    st.integers(1000, 10**9).map(lambda n: (f"{n:,}", f"{n:,}".replace(",", "."))),
    st.tuples(st.integers(2, 999), st.integers(0, 999), st.sampled_from("$£€")).map(
        lambda v: (f"{v[2]}{v[0]}.{v[1]:03}", f"{v[0]},{v[1]:03} {v[2]}")
    ),
    st.tuples(st.integers(0, 23), st.integers(1, 59)).map(
        lambda t: (f"{t[0] % 12 or 12}:{t[1]:02} {'ap'[t[0] > 11]}m", f"{t[0]}:{t[1]:02} Uhr")
    ),
    st.dates()
    .filter(lambda d: d.day > 12 and d.year > 999)
    .map(lambda d: (f"{d:%m/%d/%Y}", f"{d:%d.%m.%Y}")),
    st.integers(2, 999).map(lambda n: (f"{n} miles", f"{n} Meilen")),
)
FRAMES = st.sampled_from(["We noted {} in the log.", "{} was the answer", "It said ({}), twice."])


@given(VALUES, FRAMES, st.integers(1, 9), st.booleans())
def test_through_a_model_that_garbles_digits_a_value_is_right_or_reported(
    value, frame, shift, drops
):
    def write(sentence):
        text = follow_hints(sentence).upper()
        text = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + shift) % 10), text)
        return [re.sub("[\ufdd1-\ufdd8]", "", text) if drops else text]

    engine, report = HintedEngine(write), Report()
    work = [(Job(neural(engine), Options(), report=report), from_lines([frame.format(value[0])]))]
    result = translate_documents(work)[0].write()
    assert (value[1].upper() in result.upper()) != bool(report.counts["values"])
    assert drops or not report.counts["values"]
