import math

import pytest

from cintel_engine.errors import CintelError
from cintel_engine.files.reading.numbers import decimal_mark, parse_number


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        (" 3,5 ", None, 3.5),
        ("0,125", None, 0.125),
        ("1.234", None, 1.234),
        ("1.234", ",", 1234),
        ("1,234", ".", 1234),
        ("1.234,5", ".", 1234.5),
        ("12,34,567", None, 1234567),
        ("1\u202f234,5", None, 1234.5),
        ("1'234.5", None, 1234.5),
        ("−2e-3", None, -0.002),
        ("４", None, 4),
        ("-$5", None, -5),
        ("12 %", None, 12),
    ],
)
def test_numbers(text, decimal, value):
    assert parse_number(text, decimal) == value


@pytest.mark.parametrize("text", ["", " NA", "n/a", "NaN", "-"])
def test_blanks(text):
    assert math.isnan(parse_number(text))


@pytest.mark.parametrize(
    "text", ["four", "inf", "1e51", "1_0", "1,234", "1,2,3", "3¾", "2²", "4/5", "1.2.2026", "$"]
)
def test_refuses_with_the_text(text):
    with pytest.raises(CintelError) as refusal:
        parse_number(text)
    assert text in str(refusal.value)


def test_the_decimal_mark_needs_evidence():
    cases = (["1,234", "7"], ["1,234", "2,5"], ["1,234", "1,234,567"], ["2.5", "2,5"])
    assert [decimal_mark(texts) for texts in cases] == [None, ",", ".", None]
