import { NoReply, call, reason } from "./api.js";
import { count, element, find, part } from "./dom.js";

/** @import { Table } from "./api.js" */

export async function showTables() {
  try {
    /** @type {{tables: Table[]}} */
    const { tables } = await call("GET", "tables");
    part("tables").replaceChildren(...(tables.length ? tables.map(entry) : [element("p", "faint", "None yet.")]));
  } catch (failure) {
    part("tables").replaceChildren(element("p", "error", reason(failure)));
  }
}

/** @param {Table} table */
function entry(table) {
  const columns = table.columns.map(({ name, type }) => element("li", "", name, element("span", "faint", type)));
  const facts = element("span", "faint", ` ${table.kind}, ${count(table.rows, "row")}`);
  return element("details", "", element("summary", "", table.name, facts), element("ul", "", ...columns));
}

/** Whether the form's choices are those of a file. */
let hasFile = false;

/** Choices hold for one file: on the next, they could drop a row, replace a table or publish it. */
function forgetChoices() {
  find("kind", HTMLSelectElement).value = "encrypted";
  find("mode", HTMLSelectElement).value = "create";
  find("no-planes", HTMLSelectElement).value = "false";
  find("flags", HTMLInputElement).value = "";
}

export function chooseFile() {
  if (hasFile) {
    forgetChoices();
  }
  hasFile = true;
  const name = find("file", HTMLInputElement).files?.[0]?.name ?? "";
  find("table-name", HTMLInputElement).value = name.split(".")[0].toLowerCase().replace(/\W+/g, "_");
}

/**
 * Reads `--flag value` and `--flag=value`, as a message about a file gives them.
 *
 * @param {string} text
 */
function flags(text) {
  const flag = /--([\w-]+)[= ]\s*(?:'([^']*)'|"([^"]*)"|(\S+))/g;
  if (text.replace(flag, "").trim()) {
    throw new Error("The flags cannot be read. Write each as --name value, with quotes around spaces.");
  }
  return [...text.matchAll(flag)].map((match) => [match[1], match[2] ?? match[3] ?? match[4]]);
}

export async function upload() {
  const file = find("file", HTMLInputElement).files?.[0];
  const status = part("upload-status");
  const button = find("load", HTMLButtonElement);
  button.disabled = true;
  status.className = "faint";
  status.textContent = "Loading…";
  try {
    const options = new URLSearchParams([
      ...flags(find("flags", HTMLInputElement).value),
      ...["kind", "mode", "no-planes"].map((name) => [name, find(name, HTMLSelectElement).value]),
      ["file", file?.name ?? ""],
    ]);
    const name = find("table-name", HTMLInputElement).value;
    const { rows, notes, abilities } = await call("PUT", `tables/${encodeURIComponent(name)}?${options}`, file);
    find("upload", HTMLFormElement).reset();
    hasFile = false;
    await showTables();
    const loaded = `Loaded ${count(rows, "row")} into the ${options.get("kind")} table ${name}.`;
    status.textContent = [loaded, ...abilities, ...notes].join("\n");
  } catch (failure) {
    status.className = "error";
    const doubt = failure instanceof NoReply ? " The file may have been loaded, whole; look before you repeat it." : "";
    status.textContent = reason(failure) + doubt;
  } finally {
    button.disabled = false;
  }
}
