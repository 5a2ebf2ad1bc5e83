// Draws each figure.console-chart from the JSON inside it. See tenants/admin/charts.py.
(() => {
  "use strict";

  const TONES = ["accent", "info", "good", "warn", "danger", "subtle"];
  const FEW_POINTS = 12;

  function draw(figure) {
    const data = JSON.parse(figure.querySelector("script").textContent);
    const canvas = figure.querySelector("canvas");
    const style = getComputedStyle(figure);
    const colour = (name) => style.getPropertyValue(`--console-${name}`).trim();
    const written = (value) => value.toLocaleString("en-GB", { maximumFractionDigits: 4 }) + data.unit;
    const values = data.series.flatMap((series) => series.values);
    const ticks = { color: colour("subtle"), font: { family: "Inter", size: 11 } };
    const isLine = data.kind === "line";

    const datasets = data.series.map((series, index) => {
      const tone = series.tone || TONES[index % TONES.length];
      const ink = colour(`chart-${tone}`) || colour(tone);
      // A point with no neighbour has no line to show it.
      const isAlone = (at) => series.values[at - 1] == null && series.values[at + 1] == null;
      return {
        label: series.name,
        data: series.values,
        // A hollow dot in the legend stands for a dashed line.
        backgroundColor: series.dashed ? "transparent" : ink,
        borderColor: ink,
        borderWidth: isLine ? 2 : 0,
        borderDash: series.dashed ? [5, 4] : [],
        borderRadius: 3,
        maxBarThickness: 36,
        cubicInterpolationMode: "monotone",
        pointRadius: ({ dataIndex }) => (data.labels.length <= FEW_POINTS || isAlone(dataIndex) ? 2.5 : 0),
        // Chart.js cannot derive hover colours from the theme's oklch().
        hoverBackgroundColor: ink,
        hoverBorderColor: ink,
      };
    });

    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, {
      type: data.kind,
      data: { labels: data.labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        plugins: {
          legend: {
            display: datasets.length > 1,
            align: "end",
            labels: { ...ticks, usePointStyle: true, boxWidth: 6, boxHeight: 6 },
          },
          tooltip: {
            filter: (item) => item.raw !== null,
            callbacks: { label: (item) => ` ${item.dataset.label}: ${written(item.raw)}` },
          },
        },
        scales: {
          x: {
            stacked: data.stacked,
            grid: { display: false },
            border: { color: colour("line") },
            ticks: { ...ticks, maxRotation: 0, maxTicksLimit: 7, autoSkipPadding: 24 },
          },
          y: {
            stacked: data.stacked,
            beginAtZero: true,
            max: data.maximum ?? undefined,
            grid: { color: colour("line") },
            border: { display: false },
            ticks: {
              ...ticks,
              maxTicksLimit: 5,
              precision: values.every((value) => Number.isInteger(value ?? 0)) ? 0 : undefined,
              callback: written,
            },
          },
        },
      },
    });
  }

  const drawAll = () => document.querySelectorAll(".console-chart").forEach(draw);

  document.fonts.ready.then(drawAll);
  // The theme is a class of the root element.
  new MutationObserver(drawAll).observe(document.documentElement, { attributeFilter: ["class"] });
})();
