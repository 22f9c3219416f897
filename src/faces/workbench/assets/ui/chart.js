// Draws lines and bars.

import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @typedef {{y: number | null, shown: string, legal?: boolean}} Point */
/** @typedef {{name: string, points: Point[]}} Series */

/**
 * @typedef {object} Chart
 * @property {string} across The title of the horizontal axis.
 * @property {string} up
 * @property {string[]} labels The label of each point.
 * @property {number[] | null} xs The position of each point, or null for a bar chart.
 * @property {Series[]} series
 */

const MARGIN = { left: 58, right: 18, top: 12, bottom: 28 };
const HEIGHT = 280;

/**
 * Chooses round numbers that span the values.
 * @param {number[]} values
 */
function ticks(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span =
    most - least > Math.abs(most) * 1e-9 ? most - least : Math.abs(most) || 1;
  const size = 10 ** Math.floor(Math.log10(span / 5));
  const step =
    ([1, 2, 5].find((times) => span / (times * size) <= 6) ?? 10) * size;
  const first = Math.floor(least / step);
  return Array.from(
    { length: Math.max(Math.ceil(most / step) - first, 1) + 1 },
    (_, index) => (first + index) * step,
  );
}

/**
 * @param {number[]} span
 * @param {number} from
 * @param {number} to
 */
function scale(span, from, to) {
  const [least, most] = [span[0], span[span.length - 1]];
  return (/** @type {number} */ value) =>
    from + ((value - least) / (most - least)) * (to - from);
}

/** @param {number} value */
function figure(value) {
  return value.toLocaleString("en", {
    notation: Math.abs(value) >= 1e6 ? "compact" : "standard",
    maximumSignificantDigits: 6,
  });
}

/** @param {Chart} data */
export function chart(data) {
  const ys = data.series.flatMap((series) =>
    series.points.flatMap((point) => point.y ?? []),
  );
  if (!ys.length)
    return h("p.help", {}, "It can't be worked out anywhere in this range.");
  const caption = h("figcaption", {}, h("b", {}, data.up), legend(data));
  if (!data.xs) return h("figure.chart", {}, caption, bars(data, ys));
  const width = Math.max(
    280,
    Math.min(760, (document.getElementById("panel")?.clientWidth ?? 600) - 48),
  );
  const heights = ticks(ys);
  const y = scale(heights, HEIGHT - MARGIN.bottom, MARGIN.top);
  const rule = (/** @type {number} */ value) => [
    h("line.rule", {
      x1: MARGIN.left,
      x2: width - MARGIN.right,
      y1: y(value),
      y2: y(value),
    }),
    h(
      "text",
      { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" },
      figure(value),
    ),
  ];
  const svg = h(
    "svg",
    {
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": `${data.up} against ${data.across}`,
    },
    heights.map(rule),
    lines(data, data.xs, width, y),
  );
  return h(
    "figure.chart",
    {},
    caption,
    svg,
    h("p.axis-title", {}, data.across),
    table(data),
  );
}

/**
 * @param {number} x
 * @param {string} text
 */
function axisLabel(x, text) {
  return h("text", { x, y: HEIGHT - 8, "text-anchor": "middle" }, text);
}

/**
 * @param {Chart} data
 * @param {number} index
 * @param {Point} point
 */
function tooltip(data, index, point) {
  return h(
    "title",
    {},
    `${data.labels[index]}: ${point.shown}${point.legal === false ? " (not legal)" : ""}`,
  );
}

/**
 * @param {Chart} data
 * @param {number[]} xs
 * @param {number} width
 * @param {(value: number) => number} y
 * @returns {Child}
 */
function lines(data, xs, width, y) {
  const x = scale(ticks(xs), MARGIN.left, width - MARGIN.right);
  const line = (
    /** @type {Series} */ { points },
    /** @type {number} */ order,
  ) => {
    const steps = points.map((point, index) =>
      point.y === null
        ? ""
        : `${(points[index - 1]?.y ?? null) === null ? "M" : "L"}${x(xs[index])},${y(point.y)}`,
    );
    const dots = points.map(
      (point, index) =>
        point.y !== null &&
        h(
          "circle",
          {
            class: !point.legal && "is-illegal",
            cx: x(xs[index]),
            cy: y(point.y),
            r: 3,
          },
          tooltip(data, index, point),
        ),
    );
    return h(
      "g",
      { class: `series-${order}` },
      h("path", { d: steps.join("") }),
      dots,
    );
  };
  return [
    ticks(xs).map((value) => axisLabel(x(value), figure(value))),
    data.series.map(line),
  ];
}

/**
 * The bars lie on their sides, so that each has room for all of its label.
 * @param {Chart} data
 * @param {number[]} ys
 */
function bars({ labels, series }, ys) {
  const [least, most] = [Math.min(0, ...ys), Math.max(0, ...ys)];
  const share = (/** @type {number} */ length) =>
    `${(100 * length) / (most - least || 1)}%`;
  const bar = (
    /** @type {Point} */ { y, shown, legal },
    /** @type {number} */ order,
  ) =>
    h(
      "div.chart-bar",
      { class: `series-${order}` },
      h(
        "span",
        {},
        h("i", {
          class: legal === false && "is-illegal",
          style: `margin-left: ${share(Math.min(y ?? 0, 0) - least)}; width: ${share(Math.abs(y ?? 0))}`,
        }),
      ),
      h("span", {}, shown),
    );
  const row = (/** @type {string} */ label, /** @type {number} */ index) => [
    h("dt", {}, label.replace(/^(\S*\d\S*) to (?=\S*\d)/, "$1–")),
    h(
      "dd",
      {},
      series.map(({ points }, order) => bar(points[index], order)),
    ),
  ];
  return h("dl.bars", {}, labels.map(row));
}

/** @param {Chart} data */
function legend({ series }) {
  const keys =
    series[0].name !== "" &&
    series.map(({ name }, order) =>
      h("span.key", { class: `series-${order}` }, name),
    );
  return [
    keys,
    series.some(({ points }) =>
      points.some((point) => point.y !== null && point.legal === false),
    ) && h("span.key.is-illegal", {}, "not legal"),
  ];
}

/** @param {Chart} data */
function table({ across, up, labels, series }) {
  const headings = [across, ...series.map(({ name }) => name || up)].map(
    (text) => h("th", { scope: "col" }, text),
  );
  const cell = (/** @type {Point} */ point) =>
    h(
      "td",
      {},
      point.shown,
      point.legal === false && h("span.help", {}, " not legal"),
    );
  const rows = labels.map((label, index) =>
    h(
      "tr",
      {},
      h("td", {}, label),
      series.map(({ points }) => cell(points[index])),
    ),
  );
  return h(
    "details",
    {},
    h("summary", {}, "The figures"),
    h(
      "table.plain",
      {},
      h("thead", {}, h("tr", {}, headings)),
      h("tbody", {}, rows),
    ),
  );
}
