"""A date field with a calendar that suits both themes."""

from datetime import date

from PySide6.QtCore import QDate, QSize, Qt
from PySide6.QtGui import QFocusEvent, QTextCharFormat
from PySide6.QtWidgets import QDateEdit, QToolButton

from petmemory_gui.ui.dates import day_pattern, from_qdate, to_qdate
from petmemory_gui.ui.i18n import tr
from petmemory_gui.ui.icons import icon


class DayField(QDateEdit):
    def __init__(self, name: str, day: date) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDateRange(QDate(100, 1, 1), QDate(9998, 12, 30))
        self.setDisplayFormat(day_pattern())
        self.setCalendarPopup(True)
        self.setDate(to_qdate(day))

    @property
    def day(self) -> date:
        return from_qdate(self.date())

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The calendar is slow to make, so it waits for this. Qt's black arrows vanish in the dark theme."""
        super().focusInEvent(event)
        calendar = self.calendarWidget()
        for weekday in Qt.DayOfWeek:
            calendar.setWeekdayTextFormat(weekday, QTextCharFormat())
        arrows = {"prev": ("previous", tr("Previous month")), "next": ("next", tr("Next month"))}
        for part, (picture, name) in arrows.items():
            if arrow := calendar.findChild(QToolButton, f"qt_calendar_{part}month"):
                arrow.setIcon(icon(picture, "text"))
                arrow.setAccessibleName(name)
        calendar.setContentsMargins(0, 0, 6, 0)
        calendar.setMinimumSize(QSize(21, 19) * self.fontInfo().pixelSize())  # its own hint cuts off a week
