"""The ratios as an SVG: each bar is a ratio divided by its target."""

from html import escape

_LABELS, _UNIT, _ROW = 470, 110, 26
_LONGEST = 3


def draw(results):
    width, height = _LABELS + _LONGEST * _UNIT + 130, (len(results) + 2) * _ROW
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for number, (title, ratio, target) in enumerate(results, 1):
        top, length = number * _ROW, round(min(ratio / target, _LONGEST) * _UNIT)
        colour = "#2da44e" if ratio <= target else "#bf8700"
        parts += [
            f'<text x="{_LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(title)}</text>',
            f'<rect x="{_LABELS}" y="{top}" width="{length}" height="18" fill="{colour}"/>',
            f'<text x="{_LABELS + max(length, _UNIT) + 6}" y="{top + 14}">{ratio:.2f} (target {target:g})</text>',
        ]
    line = _LABELS + _UNIT
    parts += [
        f'<line x1="{line}" x2="{line}" y1="{_ROW - 4}" y2="{height - _ROW}" stroke="black" stroke-dasharray="3"/>',
        f'<text x="{line}" y="{_ROW - 9}" text-anchor="middle">target; shorter is better</text>',
    ]
    return "\n".join([*parts, "</svg>\n"])
