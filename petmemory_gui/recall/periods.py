"""The days that a question names, in English or Korean."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
_FULL_MONTH = _MONTH_NAMES.replace(" ", "|")
_MONTH = rf"(?P<month>{_FULL_MONTH}|sept|{'|'.join(_MONTHS)})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_PARTICLE = "[가-힣]{0,3}"
_DAYS_BACK = {
    "today": 0, "tonight": 0, "yesterday": 1, "last night": 1,
    "오늘": 0, "어제": 1, "어젯밤": 1, "그저께": 2, "그제": 2,
}  # fmt: skip
_UNITS = {"일": "day", "주": "week", "달": "month", "개월": "month", "해": "year", "년": "year"}
_COUNTS = {
    "this": 0, "last": 1, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6,
    "이번": 0, "올": 0, "지난": 1, "저번": 1, "작": 1, "재작": 2,
}  # fmt: skip
MAX_PERIODS = 4


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date


def find_periods(folded: str, today: date) -> tuple[list[Period], str]:
    """The periods named, and the text without them. A date with no year is the latest such date."""
    named: list[Period] = []
    relative: list[Period] = []
    for pattern, read in _PATTERNS:
        for match in list(pattern.finditer(folded))[:MAX_PERIODS]:
            try:
                (named if read is _calendar_date else relative).append(read(match, today))
            except (ValueError, OverflowError):  # such as 31 February, which stays as words
                continue
            folded = folded[: match.start()] + " " * len(match[0]) + folded[match.end() :]
    # Beside a date, "last week" counts from that date and not from today.
    return (named or relative)[:MAX_PERIODS], folded


def _calendar_date(match: re.Match[str], today: date) -> Period:
    parts = match.groupdict()
    year = int(parts.get("year") or today.year - _COUNTS.get(parts.get("back") or "", 0))
    if not parts.get("month"):
        return _year(year)
    month, day = int(_MONTHS.get(parts["month"][:3], parts["month"])), int(parts.get("day") or 0)
    if not parts.get("year") and not parts.get("back") and (month, day) > (today.month, today.day):
        year -= 1
    return Period(date(year, month, day), date(year, month, day)) if day else _month(year, month)


def _named_day(match: re.Match[str], today: date) -> Period:
    day = today - timedelta(_DAYS_BACK[match["name"]])
    return Period(day, day)


def _counted_back(match: re.Match[str], today: date) -> Period:
    count, unit = int(_COUNTS.get(match["count"], match["count"])), _UNITS.get(match["unit"], match["unit"])
    if unit == "year":
        return _year(today.year - count)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return _month(year, month + 1)
    if unit == "week":
        monday = today - timedelta(today.weekday() + 7 * count)
        return Period(monday, monday + timedelta(6))
    return Period(today - timedelta(count), today - timedelta(count))


def _year(year: int) -> Period:
    return Period(date(year, 1, 1), date(year, 12, 31))


def _month(year: int, month: int) -> Period:
    return Period(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))


_PATTERNS: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], Period]]] = [
    (re.compile(pattern), read)
    for pattern, read in (
        (rf"\b{_YEAR}[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)(?!\d)", _calendar_date),
        (
            rf"\b(?:{_YEAR}년 ?|(?P<back>재작|작|올)[년해] ?)?"
            rf"(?P<month>\d\d?)월(?: ?(?P<day>\d\d?)일)?{_PARTICLE}",
            _calendar_date,
        ),
        (rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
        (rf"\b{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?", _calendar_date),
        (rf"\b{_MONTH},? (?:of )?{_YEAR}", _calendar_date),
        # Alone, May, June and April may be people.
        (rf"\b(?:in|during|last|since|early|late|mid)[ -](?P<month>{_FULL_MONTH})\b", _calendar_date),
        (rf"\b(?:in|during|of|since|year|spring|summer|autumn|fall|winter) {_YEAR}\b", _calendar_date),
        (rf"\b{_YEAR}년{_PARTICLE}", _calendar_date),
        (rf"\b(?P<name>{'|'.join(_DAYS_BACK)})(?:은|는|도|의|부터)?\b", _named_day),
        (
            r"\b(?P<count>\d{1,3}|a|one|two|three|four|five|six) (?P<unit>day|week|month|year)s? ago",
            _counted_back,
        ),
        (r"(?<!the )\b(?P<count>this|last) (?P<unit>week|month|year)(?:end)?\b", _counted_back),
        (rf"\b(?P<count>\d{{1,3}}) ?(?P<unit>일|주|달|개월|년) ?전{_PARTICLE}", _counted_back),
        (
            r"\b(?P<count>이번|지난|저번|올|재작|작) ?(?P<unit>주|달|해|년)말?(?:에는|에|엔|은|는|의|도)?\b",
            _counted_back,
        ),
    )
]
