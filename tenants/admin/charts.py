"""Charts, drawn by the Chart.js that Unfold ships, each with a table of the same figures.

    Chart("Searches a day", days, [Series("Searches", counts)], kind="bar")

    {% block scripts %}<script src="{% static 'console/charts.js' %}" defer></script>{% endblock %}
    {% include "console/chart.html" with chart=searches %}

Labels are drawn on a canvas, so users' text stays text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tenants.admin.display import Tone


@dataclass(frozen=True)
class Series:
    name: str
    # None leaves a gap.
    values: Sequence[float | None]
    # Without one, series take the tones in turn.
    tone: Tone = ""
    is_dashed: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    labels: Sequence[str]
    series: Sequence[Series]
    kind: Literal["line", "bar"] = "line"
    is_stacked: bool = False
    # Written straight after each figure: "%", " ms".
    unit: str = ""
    maximum: float | None = None

    @property
    def data(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "labels": list(self.labels),
            "stacked": self.is_stacked,
            "unit": self.unit,
            "maximum": self.maximum,
            "series": [
                {"name": s.name, "values": list(s.values), "tone": s.tone, "dashed": s.is_dashed}
                for s in self.series
            ],
        }

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        columns = zip(self.labels, *(series.values for series in self.series), strict=True)
        return [(label, [self._written(value) for value in values]) for label, *values in columns]

    def _written(self, value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:,.4f}".rstrip("0").removesuffix(".") + self.unit
