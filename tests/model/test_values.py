from decimal import Decimal

import pytest
from babel.numbers import format_currency, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from vibetest.model.checks import Comparison, Expected
from vibetest.model.values import (
    Incomparable,
    Number,
    compare,
    numbers_in,
    occurrences,
    parse_number,
    plain,
)

QUICK = settings(derandomize=True, max_examples=60, deadline=None)


def value(text):
    return Expected(text.strip('"'), quoted=text.startswith('"'))


def holds(observed, verb, expected, upper=None, within=None, locale="en_US"):
    upper, within = upper and value(upper), within and value(within)
    return compare(observed, Comparison(verb), value(expected), upper, within, locale)


@pytest.mark.parametrize(
    ("observed", "verb", "right", "wrong"),
    [
        ("$45,388.00", "be", "45388", "45389"),
        ("$45,388", "be", "$45,388", "€45,388"),
        ("45,388", "be", "45388.0", "$45,388"),
        ("78.24%", "be", "78.24", "78.2"),
        ("78.24 ％", "be", "78.24%", "$78.24"),
        ("−$5", "be", "-$5", "$5"),
        ("($5)", "be", "−$5", "5"),
        ("(5)", "be", "-5", "5"),
        ("$-5", "be", "($5)", "5"),
        ("- $5", "be", "-5", "5"),
        ("5.00-", "be", "-5", "5"),
        ("+5", "be", "5", "-5"),
        ("Loss ($5)", "be", "-5", "5"),
        ("Inbox(5)", "be", "5", "-5"),
        ("Charged (85%)", "be", "85%", "-85%"),
        ("Fee ($5 each)", "be", "5", "-5"),
        ("Fee - $5", "be", "5", "-5"),
        ("Gate-4", "be", "4", "-4"),
        (".5", "be", "0.50", "5"),
        ("No.5", "be", "5", "0.5"),
        ("Rs.500", "be", "500", "0.5"),
        ("₹12,34,567", "be", "1234567", "1234"),
        ("CA$5", "be", "CA$5", "$5"),
        ("$5 USD", "be", "5 USD", "5 EUR"),
        ("USD5", "be", "5 USD", "$5"),
        ("١٢٣٫٥", "be", "123.5", "1235"),
        ("12.5 km", "be", "12.5", "12"),
        ("5 m", "be", "5", "5000000"),
        ("5MB", "be", "5", "6"),
        ("0.1000000000000000000000000000001", "be", "0.10000000000000000000000000000010", "0.1"),
        ("$5.00", "be", '"$5.00"', '"$5"'),
        ("ALL GOOD", "be", "ALL GOOD", "All good"),
        ("ALL GOOD", "be", '"ALL GOOD"', '"GOOD"'),
        ("n/a", "be", "n/a", "0"),
        ("", "be", '""', "0"),
        ("2.0.1", "be", "2.0.1", "2.0.10"),
        (" 7:15\u202fpm\u200e\n", "be", '"7:15 pm"', '"7:15pm"'),
        ("It’s “cafe\u0301”…", "be", 'It\'s "café"...', "Its café"),
        ("a+b (c)?", "contain", '"+b (c)?"', '"a.b"'),
        ("$45,388", "contain", '"45"', "45"),
        ("3 of 1,200 sold", "contain", "1200", "200"),
        ("from -$5 to $7", "contain", "$7", "$5"),
        ("v 2.0.1 of 7", "contain", "7", "2.0"),
        ("at 6:30 for 2", "contain", "2", "30"),
        ("1.2M or 3", "contain", "3", "1.2"),
        ("112.5 km away", "contain", "112.5 km", "12.5 km"),
        ("ROI, LTV", "contain", "LTV", "ltv"),
        ("aaab", "end with", '"aab"', '"aa"'),
        ("Order 12 sent", "start with", "Order 12", "Order 1"),
        ("Order 12 sent", "start with", '"Order 1"', '"sent"'),
        ("Order 12 sent", "end with", "sent", "Order"),
        ("12 of 30", "start with", "12.0", "30"),
        ("12 of 30", "end with", "30", "12"),
        ("$10", "be more than", "9.99", "10"),
        ("$10", "be at least", "$10", "$10.01"),
        ("-3", "be less than", "-2", "-3"),
        ("70.00%", "be at most", "70%", "69.99%"),
    ],
)
def test_a_comparison_tells_right_from_wrong(observed, verb, right, wrong):
    assert holds(observed, verb, right) is True
    assert holds(observed, verb, wrong) is False


@pytest.mark.parametrize(
    ("observed", "inside"), [("$0.99", False), ("$1", True), ("$5", True), ("$5.01", False)]
)
def test_between_counts_both_ends(observed, inside):
    assert holds(observed, "be between", "1", "$5") is inside


def test_a_range_may_be_one_number():
    assert holds("5", "be between", "5", "5")


@pytest.mark.parametrize(
    ("expected", "within", "edge", "beyond"),
    [
        ("10", "0.01", "10.01", "10.011"),
        ("10", "0.01", "9.99", "9.989"),
        ("$200", "1%", "$202", "$202.01"),
        ("-200", "1%", "-198", "-197.99"),
        ("50%", "1%", "51%", "51.01%"),
    ],
)
def test_tolerance_is_exactly_what_was_written(expected, within, edge, beyond):
    assert holds(edge, "be", expected, within=within)
    assert not holds(beyond, "be", expected, within=within)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("3 of 5", "be", "3"), "it holds more than one number, as en_US writes them"),
        (("1,23", "be", "123"), "it holds more than one number, as en_US writes them"),
        (("0,123", "be", "123"), "it holds more than one number, as en_US writes them"),
        (("1,2345", "be less than", "9"), "it holds more than one number, as en_US writes them"),
        (("$1.2M", "be", "1.2"), "it is not an exact number"),
        (("$5 m", "be", "5"), "it is not an exact number"),
        (("2 Million", "be", "2"), "it is not an exact number"),
        (("99+", "be", "99"), "it is not an exact number"),
        (("$750.…", "be", "$750"), "it is not an exact number"),
        (("is <= 5", "be", "5"), "it is not an exact number"),
        (("A5", "be", "5"), "it is not an exact number"),
        (("none", "be more than", "1"), "it is not a number"),
        (("€9", "be more than", "$1"), "it is not in $"),
        (("$9", "be more than", "$1 USD"), "it is not in $ USD"),
        (("€3", "be between", "$1", "5"), "it is not in $"),
        (("€3", "be between", "1", "$5"), "it is not in $"),
        (("€3", "be", "$3", None, "1"), "it is not in $"),
        (("3", "be between", "5", "1"), "nothing lies between 5 and 1"),
        (("3", "be between", "1"), '"" is not a number, as en_US writes them'),
        (("3", "be at most", "many"), '"many" is not a number, as en_US writes them'),
        (("3", "be", "3", None, "a bit"), '"a bit" is not a number, as en_US writes them'),
        (("?", "be", "?"), "the expected value is blank"),
        (("x", "contain", '""'), "every text holds the empty text"),
        (("3", "be", "3", None, None, "xx_YY"), '"xx_YY" is not a known locale'),
        (("3", "be", "3", None, None, "3"), '"3" is not a known locale'),
    ],
)
def test_what_has_no_answer_is_refused(arguments, reason):
    with pytest.raises(Incomparable) as refusal:
        holds(*arguments)
    assert str(refusal.value) == reason


@pytest.mark.parametrize(
    ("locale", "written"),
    [
        ("de_DE", "1.234,5"),
        ("de-DE", "1.234,50 €"),
        ("fr_FR", "1\u202f234,5"),
        ("fr_FR", "1 234,5"),
        ("de_CH", "CHF 1’234.50"),
        ("en_GB", "£1,234.5"),
    ],
)
def test_the_locale_decides_the_separators(locale, written):
    assert parse_number(written, locale).value == Decimal("1234.5")


def test_every_comparison_follows_the_locale():
    german = {"locale": "de_DE"}
    assert holds("1.234", "be", "1234", **german)
    assert not holds("1.234", "be", "1234")
    assert holds("1,50 €", "be", "1,5", **german)
    assert holds("nur 1,50 €", "contain", "1,5", **german)
    assert holds("1,5", "be more than", "1,4", **german)
    assert holds("1,5", "be between", "1,4", "1,6", **german)
    assert holds("1,5", "be", "1,4", within="0,1", **german)


@pytest.mark.parametrize(
    "text", ["", "five", "5 km", "(5", "5)", "1.2.3", "5 6", "--5", "$", "1e3"]
)
def test_only_a_whole_number_parses(text):
    assert parse_number(text) is None


def test_numbers_keep_their_units():
    assert parse_number("1,000.5") == Number(Decimal("1000.5"))
    assert numbers_in("$1,000 $2 at 3%") == [
        Number(Decimal(1000), frozenset("$")),
        Number(Decimal(2), frozenset("$")),
        Number(Decimal(3), frozenset("%")),
    ]


@pytest.mark.parametrize(
    ("phrase", "whole", "cut"),
    [
        ("48", "build 48.", "build 480"),
        ("48", "48, 49", "48,000"),
        ("48", "0-48", "148"),
        ("48", "No.48", "1.48"),
        ("48", "up...48", "is .48"),
        ("48", "$48", "is -$48"),
        ("48", "a-$48", "($48)"),
        ("48", "(48)", "-48"),
        ("$48", "$1-$48", "is -$48"),
        ("$48", "is $48", "($48)"),
        ("v1", "-v1", "v1.1"),
    ],
)
def test_a_phrase_never_cuts_into_a_number(phrase, whole, cut):
    start = whole.index(phrase)
    assert list(occurrences(whole, phrase)) == [(start, start + len(phrase))]
    assert not list(occurrences(cut, phrase))


def test_every_occurrence_is_found():
    assert list(occurrences("aaa", "aa")) == [(0, 2), (1, 3)]
    assert list(occurrences("a1 a", "a")) == [(0, 1), (3, 4)]
    assert not list(occurrences("a", ""))


@QUICK
@given(
    st.decimals(-999_999, 999_999, places=2),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "en_IN", "de_CH", "pt_BR", "sv_SE", "nl_NL"]),
)
def test_money_as_each_locale_writes_it_equals_itself_and_not_a_cent_more(amount, locale):
    shown = format_currency(amount, "EUR", locale=locale)
    for expected, same in ((amount, True), (amount + Decimal("0.01"), False)):
        assert holds(shown, "be", format_decimal(expected, locale=locale), locale=locale) is same


@QUICK
@given(st.text("0123456789.,-−()$% kA\u00a0²", max_size=12), st.sampled_from(Comparison))
def test_any_text_gets_an_answer_or_a_refusal(text, comparison):
    assert compare(text, Comparison.EQUALS, Expected(plain(text), quoted=True))
    try:
        assert compare(text, comparison, Expected("5"), Expected("6")) in (True, False)
    except Incomparable as refusal:
        assert str(refusal).startswith("it ")
