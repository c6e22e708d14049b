"""The slider's density bars and axis, drawn once and reused on every step."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap

from petmemory_gui.ui.i18n import tr
from petmemory_gui.ui.slider.scale import Scale
from petmemory_gui.ui.theme import colours, font

INSET = 12
BARS_HEIGHT = 40
GROOVE = BARS_HEIGHT + 7
AXIS = GROOVE + 11
BAR_PITCH = 8
_CAP = 4
_TICK_ROOM = 110


@dataclass(frozen=True)
class Density:
    """For each bar: how many conversations, preferences and relationship facts; and how many matches."""

    by_kind: list[list[int]]
    matches: list[int] | None = None


def draw_chart(size: QSize, ratio: float, scale: Scale, density: Density, *, is_faded: bool) -> QPixmap:
    tokens = colours()
    chart = QPixmap(size * ratio)
    chart.setDevicePixelRatio(ratio)
    chart.fill(QColor(tokens.surface))
    length = size.width() - 2 * INSET
    with QPainter(chart) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tokens.line if is_faded else tokens.accent))
        painter.drawRoundedRect(QRectF(INSET, GROOVE - 2, length, 4), 2, 2)
        _draw_bars(painter, length, density, 0.3 if is_faded else 1.0)
        _draw_axis(painter, size, scale)
    return chart


def _draw_bars(painter: QPainter, length: int, density: Density, opacity: float) -> None:
    tokens = colours()
    totals = [sum(counts) for counts in zip(*density.by_kind, strict=True)]
    if not any(totals):
        return
    pitch, room, most = length / len(totals), BARS_HEIGHT - 2 * _CAP - 2, max(totals)
    has_messages = any(density.by_kind[0])  # facts are then mere caps, or they would never show
    most_matches = max(density.matches or [0])
    for bar, total in enumerate(totals):
        if not total:
            continue
        left, width = round(INSET + bar * pitch) + 1, BAR_PITCH - 2
        # A square root, so that a quiet week still shows beside one huge import.
        height = max(3, round(room * (total / most) ** 0.5)) if density.by_kind[0][bar] else 0
        pieces = [(tokens.bar, height)]
        for colour, counts in zip((tokens.success, tokens.relationship), density.by_kind[1:], strict=True):
            share = 0 if has_messages else round(room * (total / most) ** 0.5 * counts[bar] / total)
            pieces.append((colour, max(_CAP - 1, share) if counts[bar] else 0))
        painter.setOpacity(opacity)
        if density.matches is not None:
            painter.fillRect(left, BARS_HEIGHT - max(height, 3), width, max(height, 3), QColor(tokens.line))
            found = density.matches[bar]
            pieces = [(tokens.warning, max(8, round(room * (found / most_matches) ** 0.5)))] if found else []
            painter.setOpacity(max(opacity, 0.55))
        bottom = BARS_HEIGHT
        for colour, tall in pieces:
            if tall:
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(left, bottom - tall, width, tall), 1.5, 1.5)
                bottom -= tall + 1
    painter.setOpacity(1.0)


def _draw_axis(painter: QPainter, size: QSize, scale: Scale) -> None:
    length, height = size.width() - 2 * INSET, size.height() - AXIS
    plain, strong = font(0.85), font(0.85, bold=True)
    metrics = QFontMetrics(strong)
    painter.setPen(colours().muted)
    painter.setFont(strong)
    now = tr("Now")
    limit = INSET + length - metrics.horizontalAdvance(now)
    painter.drawText(QRect(limit, AXIS, size.width() - limit, height), Qt.AlignmentFlag.AlignLeft, now)
    taken = -INSET
    for tick in scale.ticks(length // _TICK_ROOM):
        width = metrics.horizontalAdvance(tick.text) + 2
        left = max(INSET, round(INSET + scale.fraction(tick.moment) * length - width / 2))
        if left > taken + 12 and left + width < limit - 12:
            painter.setFont(strong if tick.is_year else plain)
            painter.drawText(QRect(left, AXIS, width, height), Qt.AlignmentFlag.AlignHCenter, tick.text)
            taken = left + width
