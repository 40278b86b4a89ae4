import { count, part } from "./dom.js";

/** @import { Answer } from "./api.js" */

/**
 * A spreadsheet runs text that starts like a formula, so such text gets an apostrophe. Some split on
 * semicolons and tabs, whatever the quotes, so what follows one counts as a start too.
 *
 * @param {string} text
 */
const inert = (text) => text.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠]|^[\t\r])/g, "$1'");

/**
 * Text is always in quotes, so an empty field is a NULL.
 *
 * @param {Answer} answer
 * @param {(text: string) => string} change
 */
function csv({ columns, rows }, change) {
  /** @param {string} text */
  const field = (text) => `"${change(text).replaceAll('"', '""')}"`;
  const lines = rows.map((row) => row.map((value, i) => (value !== null && columns[i].type === "TEXT" ? field(String(value)) : value)));
  return [columns.map((column) => field(column.name)), ...lines].map((line) => `${line.join(",")}\r\n`).join("");
}

/**
 * @param {string} name
 * @param {string} text
 */
function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {Answer} answer */
export function exportForSpreadsheet(answer) {
  let guarded = 0;
  const text = csv(answer, (value) => {
    guarded += Number(inert(value) !== value);
    return inert(value);
  });
  // The byte-order mark tells Excel that it is UTF-8.
  save("answer.csv", `\uFEFF${text}`);
  part("export-status").textContent = guarded
    ? `Saved. ${count(guarded, "value")} could run as a formula, and got an apostrophe. “Export exact CSV” changes nothing.`
    : "Saved, with every value as it is.";
}

/** @param {Answer} answer */
export function exportExactly(answer) {
  save("answer-exact.csv", csv(answer, (value) => value));
  part("export-status").textContent = "Saved, with every value as it is. It is for programs: a spreadsheet could run its text as formulas.";
}
