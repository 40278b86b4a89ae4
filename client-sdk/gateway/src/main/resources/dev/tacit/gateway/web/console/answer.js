import { numeric, offerChart } from "./chart.js";
import { element, find, part } from "./dom.js";
import { exportExactly, exportForSpreadsheet } from "./export.js";

/** @import { Answer, Value } from "./api.js" */

const PAGE_ROWS = 200;

/** @param {Answer} answer */
export function showAnswer(answer) {
  part("answer").hidden = false;
  part("export-status").textContent = "";
  part("export").onclick = () => exportForSpreadsheet(answer);
  part("export-exact").onclick = () => exportExactly(answer);
  showPage(answer, 0);
  offerChart(answer);
}

/**
 * @param {Answer} answer
 * @param {number} page
 */
function showPage(answer, page) {
  const { columns, rows } = answer;
  const shown = rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  const styles = columns.map((column) => (numeric(column) ? "number" : ""));
  /** @type {(value: Value, i: number) => HTMLElement} */
  const cell = (value, i) => element("td", styles[i], value === null ? element("i", "faint", "NULL") : String(value));
  part("rows").replaceChildren(
    element(
      "table",
      "",
      element("thead", "", element("tr", "", ...columns.map((column, i) => element("th", styles[i], column.name)))),
      element("tbody", "", ...shown.map((row) => element("tr", "", ...row.map(cell)))),
    ),
  );
  part("rows").scrollTop = 0;

  const last = Math.ceil(rows.length / PAGE_ROWS) - 1;
  const [from, to, all] = [page * PAGE_ROWS + 1, page * PAGE_ROWS + shown.length, rows.length].map((row) => row.toLocaleString("en"));
  part("pager").hidden = last < 1;
  part("range").textContent = `${from}–${to} of ${all}`;
  for (const [id, target] of Object.entries({ first: 0, previous: page - 1, next: page + 1, last })) {
    find(id, HTMLButtonElement).disabled = target === page || target < 0 || target > last;
    part(id).onclick = () => showPage(answer, target);
  }
}
