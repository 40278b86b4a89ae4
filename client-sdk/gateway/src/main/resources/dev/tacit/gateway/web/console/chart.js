import { find, part } from "./dom.js";

/** @import { Answer, Column, Value } from "./api.js" */
/** @typedef {{x: number, y: number | null, label: string, exact: string}} Point */

const { Chart } = /** @type {any} */ (globalThis);

const MOST_BARS = 200;
const LETTER_WIDTH = 8;
const COLORS = ["#4477dd", "#e8833a", "#2a9d6f", "#cc4466", "#9966cc", "#33aacc", "#aa8833", "#888888"];

/** Parts of a calendar, as columns are commonly named, from the longest down. */
const UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute"];

/** @param {Column} column */
export const numeric = (column) => ["INTEGER", "DECIMAL", "DOUBLE"].includes(column.type);

/** @param {Column} column */
const dated = (column) => /^(DATE|TIMESTAMP)/.test(column.type);

/** @param {Column} column */
const unit = (column) => (numeric(column) ? UNITS.findIndex((name) => new RegExp(`(^|_)${name}$`, "i").test(column.name)) : -1);

/** @param {string} id */
const choice = (id) => find(`chart-${id}`, HTMLSelectElement);

/** @param {Value} value */
const shown = (value) => String(value ?? "NULL");

/**
 * It starts with the last number against the time, if there is any, and else against the labels.
 *
 * @param {Answer} answer
 */
export function offerChart(answer) {
  const { columns } = answer;
  const places = [...columns.keys()];
  const numbers = places.filter((i) => numeric(columns[i]));
  const value = numbers.filter((i) => unit(columns[i]) < 0).at(-1) ?? numbers.at(-1);
  const others = places.filter((i) => i !== value);
  const calendar = others.filter((i) => unit(columns[i]) >= 0).sort((a, b) => unit(columns[a]) - unit(columns[b]));
  const date = others.filter((i) => dated(columns[i])).slice(0, 1);
  const time = date.length ? date : calendar;
  const labels = others.filter((i) => !numeric(columns[i]) && !time.includes(i));
  const across = [time, labels, others.slice(0, 1)].find((some) => some.length) ?? [];
  const possible = value !== undefined && across.length > 0 && answer.rows.length > 0;

  /** @param {number[]} some */
  const option = (some) => new Option(some.map((i) => columns[i].name).join(", ") || "nothing", some.join());
  const singles = places.map((i) => [i]);
  choice("x").replaceChildren(...(across.length > 1 ? [across, ...singles] : singles).map(option));
  choice("y").replaceChildren(...numbers.map((i) => option([i])));
  choice("split").replaceChildren(...(labels.length > 1 ? [[], labels, ...singles] : [[], ...singles]).map(option));
  choice("x").value = across.join();
  choice("y").value = String(value);
  choice("split").value = time.length ? labels.join() : "";
  choice("kind").value = time.length ? "line" : "bar";

  const toggle = find("show-chart", HTMLButtonElement);
  const refresh = () => {
    Chart.getChart("canvas")?.destroy();
    part("chart").hidden = !possible || toggle.ariaPressed !== "true";
    if (!part("chart").hidden) {
      draw(answer);
    }
  };
  toggle.disabled = !possible;
  toggle.onclick = () => {
    toggle.ariaPressed = String(toggle.ariaPressed !== "true");
    refresh();
  };
  part("chart").onchange = refresh;
  refresh();
}

/**
 * Each row's place across: its time on a line of dates, and otherwise the rank of its label.
 *
 * @param {Answer} answer
 * @param {number[]} across
 * @param {boolean} line
 */
function positions({ columns, rows }, across, line) {
  if (line && across.length === 1 && dated(columns[across[0]])) {
    // A time with no zone is drawn as it reads, whatever the browser's zone.
    return rows.map((row) => Date.parse(shown(row[across[0]]).replace(" ", "T").replace(/T[\d:.]+$/, "$&Z")));
  } else if (line && across.length === 1 && numeric(columns[across[0]])) {
    return rows.map((row) => Number(row[across[0]] ?? NaN));
  }
  const ordered = [...rows];
  if (line && across.every((i) => numeric(columns[i]))) {
    ordered.sort((a, b) => across.map((i) => Number(a[i]) - Number(b[i])).find(Boolean) ?? 0);
  }
  /** @param {Value[]} row */
  const key = (row) => JSON.stringify(across.map((i) => row[i]));
  const ranks = new Map([...new Set(ordered.map(key))].map((one, rank) => [one, rank]));
  return rows.map((row) => ranks.get(key(row)) ?? NaN);
}

/** @param {Answer} answer */
function draw(answer) {
  const { columns, rows } = answer;
  const [across, [value], split] = ["x", "y", "split"].map((id) => choice(id).value.split(",").filter(Boolean).map(Number));
  const line = choice("kind").value === "line";
  const places = positions(answer, across, line);
  /** @type {Map<string, Point[]>} */
  const series = new Map();
  /** @type {Map<number, string>} */
  const labels = new Map();
  for (const [i, row] of rows.entries()) {
    if (Number.isFinite(places[i])) {
      const name = split.map((column) => shown(row[column])).join(", ") || columns[value].name;
      const points = series.get(name) ?? [];
      const label = across.map((column) => shown(row[column])).join(", ");
      points.push({ x: places[i], y: row[value] === null ? null : Number(row[value]), label, exact: shown(row[value]) });
      series.set(name, points);
      labels.set(places[i], label);
    }
  }
  const obstacle = obstacleTo(series, line);
  const missing = places.filter((place) => !Number.isFinite(place)).length;
  part("chart-note").textContent = obstacle || (missing ? `Rows with no value across are left out: ${missing}.` : "");
  part("chart-frame").hidden = obstacle !== "";
  if (!obstacle) {
    plot(series, labels, line, [across.map((i) => columns[i].name).join(", "), columns[value].name]);
  }
}

/**
 * @param {Map<string, Point[]>} series
 * @param {boolean} line
 */
function obstacleTo(series, line) {
  const all = [...series.values()];
  if (all.length > COLORS.length) {
    return `That splits the rows ${all.length} ways, and a chart shows ${COLORS.length}. Choose another “Split by”, or filter the query.`;
  } else if (all.some((points) => new Set(points.map(({ x }) => x)).size < points.length)) {
    return "Several rows have the same place across, and would hide each other. Choose “Split by”, or group the query.";
  }
  return !line && all.flat().length > MOST_BARS ? `That is over ${MOST_BARS} bars. Draw lines, or add a LIMIT.` : "";
}

/**
 * @param {Map<string, Point[]>} series
 * @param {Map<number, string>} labels
 * @param {boolean} line
 * @param {[string, string]} titles
 */
function plot(series, labels, line, [acrossTitle, valueTitle]) {
  const places = [...labels.keys()].sort((a, b) => a - b);
  const style = getComputedStyle(part("chart-note"));
  Chart.defaults.color = style.color;
  Chart.defaults.borderColor = getComputedStyle(part("answer")).borderColor;
  part("canvas").ariaLabel = `${valueTitle} by ${acrossTitle}`;
  const datasets = [...series].map(([label, points], i) => ({
    label,
    data: points.sort((a, b) => a.x - b.x),
    backgroundColor: COLORS[i],
    borderColor: COLORS[i],
    borderWidth: line ? 2 : 0,
    pointRadius: points.length > 100 ? 0 : 3,
  }));
  const labelWidth = [...labels.values()].reduce((most, label) => Math.max(most, label.length), 0) * LETTER_WIDTH + 30;
  const across = {
    type: "linear",
    bounds: "data",
    offset: !line,
    grid: { display: false },
    title: { display: true, text: acrossTitle },
    // Ticks stand only where rows do, so each reads as its row does.
    afterBuildTicks: (/** @type {any} */ axis) => (axis.ticks = (line ? spaced(places, axis.chart.width / labelWidth) : places).map((value) => ({ value }))),
    ticks: { autoSkip: places.length > 40, maxRotation: 90, callback: (/** @type {number} */ place) => labels.get(place) },
  };
  const tooltip = {
    title: (/** @type {{raw: Point}[]} */ [first]) => first.raw.label,
    label: (/** @type {{raw: Point, dataset: {label: string}}} */ { raw, dataset }) => `${dataset.label}: ${raw.exact}`,
  };
  new Chart("canvas", {
    type: line ? "line" : "bar",
    data: { datasets },
    options: {
      animation: false,
      locale: "en",
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      scales: { x: across, y: { title: { display: true, text: valueTitle } } },
      plugins: { legend: { display: series.size > 1 }, tooltip: { callbacks: tooltip } },
    },
  });
}

/**
 * Those of the places that leave room for a label each.
 *
 * @param {number[]} places in order
 * @param {number} room how many labels fit side by side
 */
function spaced(places, room) {
  const gap = (places[places.length - 1] - places[0]) / room;
  let last = -Infinity;
  return places.filter((place) => place - last >= gap && ((last = place), true));
}
