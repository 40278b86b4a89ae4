import { count, element, shape } from "./dom.js";

/** @import { Answer, Column, Value } from "./api.js" */

const SHOWN_ROWS = 2000;
const MOST_BARS = 40;

/** @param {Column} column */
const numeric = (column) => ["INTEGER", "DECIMAL", "DOUBLE"].includes(column.type);

/** @param {Answer} answer */
export function table({ columns, rows }) {
  const styles = columns.map((column) => (numeric(column) ? "number" : ""));
  /** @type {(value: Value, i: number) => HTMLElement} */
  const cell = (value, i) => element("td", styles[i], value === null ? element("i", "faint", "NULL") : String(value));
  const grid = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...columns.map((column, i) => element("th", styles[i], column.name)))),
    element("tbody", "", ...rows.slice(0, SHOWN_ROWS).map((row) => element("tr", "", ...row.map(cell)))),
  );
  const cut = element("p", "faint", `These are the first ${count(SHOWN_ROWS, "row")}. The export has all.`);
  return rows.length > SHOWN_ROWS ? [cut, grid] : [grid];
}

/**
 * Bars of the first number after the first column, which labels them; nothing if that suits no chart.
 *
 * @param {Answer} answer
 */
export function chart({ columns, rows }) {
  const measure = columns.findIndex((column, i) => i > 0 && numeric(column));
  if (measure < 0 || rows.length === 0 || rows.length > MOST_BARS) {
    return [];
  }
  const values = rows.map((row) => Number(row[measure]));
  const least = Math.min(0, ...values);
  const range = Math.max(0, ...values) - least || 1;
  /** @param {number} value */
  const x = (value) => 130 + (280 * (value - least)) / range;
  /** @param {Value} value */
  const brief = (value) => String(value ?? "NULL").replace(/^(.{15}).{2,}$/su, "$1…");
  const bars = rows.flatMap((row, i) => {
    const y = 36 + 24 * i;
    const [left, right] = [Math.min(0, values[i]), Math.max(0, values[i])].map(x);
    return [
      shape("text", { x: 122, y, "text-anchor": "end" }, brief(row.slice(0, measure).map((v) => v ?? "NULL").join(", "))),
      shape("rect", { class: "filled", x: left, y: y - 8, width: right - left, height: 16, rx: 2 }),
      shape("text", { class: "faint", x: right + 6, y }, brief(row[measure])),
    ];
  });
  const title = `${columns[measure].name} by ${columns.slice(0, measure).map((column) => column.name).join(", ")}`;
  const frame = { viewBox: `0 0 530 ${26 + 24 * rows.length}`, role: "img", "aria-label": title };
  return [shape("svg", frame, shape("text", { class: "faint", x: 130, y: 12 }, title), ...bars)];
}

/**
 * A spreadsheet runs text that starts like a formula, so such text gets an apostrophe. Some split on
 * semicolons and tabs, whatever the quotes, so what follows one counts as a start too.
 *
 * @param {string} text
 */
const inert = (text) => `"${text.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠]|^[\t\r])/g, "$1'").replaceAll('"', '""')}"`;

/** @param {Answer} answer */
export function spreadsheet({ columns, rows }) {
  const lines = rows.map((row) => row.map((value, i) => (value !== null && columns[i].type === "TEXT" ? inert(String(value)) : value)));
  const text = [columns.map((column) => inert(column.name)), ...lines].map((line) => `${line.join(",")}\r\n`).join("");
  // The byte-order mark tells Excel that it is UTF-8.
  return new Blob(["\uFEFF", text], { type: "text/csv" });
}
