// The load form's choices, and what the gateway makes of the file under them.

import { NoReply, call, reason } from "./api.js";
import { count, element, find, part, size } from "./dom.js";

/** @import { Column } from "./api.js" */

/** @type {Map<string, {include: HTMLInputElement, type: HTMLInputElement, found: HTMLElement}>} */
const columns = new Map();

/** @type {AbortController | undefined} */
let previewing;

/** Whether the form's choices are those of a file. */
let hasFile = false;

const form = find("upload", HTMLFormElement);

export const chosenFile = () => find("file", HTMLInputElement).files?.[0];

export const tableName = () => find("table-name", HTMLInputElement).value;

export function options() {
  const named = [...new FormData(form)].map(([name, value]) => [name, String(value)]).filter(([, value]) => value);
  const nulls = find("nulls", HTMLTextAreaElement).value.split("\n").filter(Boolean);
  const included = [...columns].filter(([, { include }]) => include.checked);
  if (columns.size && !included.length) {
    throw new Error("No column is left. Tick “Include” for at least one.");
  }
  return new URLSearchParams([
    ...named,
    ...nulls.map((text) => ["null", text === '""' ? "" : text]),
    ...(included.length < columns.size ? included.map(([name]) => ["column", name]) : []),
    ...included.filter(([, { type }]) => type.value).map(([name, { type }]) => ["type", `${name}=${type.value}`]),
    ["file", chosenFile()?.name ?? ""],
  ]);
}

/**
 * A browser refuses to read a file that has changed since it was chosen, and reports that as it does an outage.
 *
 * @param {File} file
 * @param {URLSearchParams} query
 * @param {Parameters<typeof call>[3]} how
 */
export async function send(file, query, how) {
  try {
    return await call("PUT", `tables/${encodeURIComponent(tableName())}?${query}`, file, how);
  } catch (failure) {
    if (failure instanceof NoReply && !(await file.slice(0, 1).arrayBuffer().catch(() => null))) {
      find("file", HTMLInputElement).value = "";
      throw new Error(`${file.name} has changed on disk, or is gone, and nothing was loaded. Choose it again.`, { cause: failure });
    }
    throw failure;
  }
}

export const stopPreview = () => previewing?.abort();

async function preview() {
  stopPreview();
  const file = chosenFile();
  if (!file || !tableName()) {
    return;
  }
  const { signal } = (previewing = new AbortController());
  const id = crypto.randomUUID();
  const status = part("preview-status");
  status.className = "faint";
  status.textContent = "Reading the file…";
  /** @param {string} depth */
  const read = async (depth) => {
    signal.onabort = () => call("DELETE", `statements/${id}`).catch(() => null);
    return send(file, new URLSearchParams([...options(), ["dry-run", depth], ["id", id]]), { signal }).finally(() => (signal.onabort = null));
  };
  try {
    const found = await read("true");
    found.columns.forEach(showColumn);
    const stored = found.uploadBytes ? ` Encrypted, the table takes ${size(found.uploadBytes)}.` : "";
    status.textContent = [`The file has ${count(found.rows, "row")}.${stored}`, ...found.notes].join("\n");
  } catch (failure) {
    if (!signal.aborted) {
      status.className = "error";
      status.textContent = reason(failure);
      find("reading", HTMLDetailsElement).open = true;
      // The remedy may be to leave a column out, or to give its type.
      const named = columns.size ? null : await read("names").catch(() => null);
      named?.columns.forEach((/** @type {Column} */ { name }) => showColumn({ name, type: "" }));
    }
  }
  part("preview").hidden = columns.size === 0;
}

/** @param {Column} column */
function showColumn({ name, type }) {
  let row = columns.get(name);
  if (!row) {
    row = {
      include: Object.assign(document.createElement("input"), { type: "checkbox", checked: true, ariaLabel: `Include ${name}` }),
      type: Object.assign(document.createElement("input"), { spellcheck: false, ariaLabel: `Type of ${name}` }),
      found: element("td", "faint"),
    };
    row.type.setAttribute("list", "types");
    columns.set(name, row);
    part("columns").append(element("tr", "", element("td", "", row.include), element("td", "", name), row.found, element("td", "", row.type)));
  }
  row.found.textContent = type;
  row.type.placeholder = type;
}

function forgetColumns() {
  columns.clear();
  part("columns").replaceChildren();
  part("preview").hidden = true;
}

/** Choices hold for one file: on the next, they could drop a row, replace a table or publish it. */
export function forgetChoices() {
  stopPreview();
  for (const control of form.querySelectorAll("[name], #nulls, #table-name")) {
    Object.assign(control, control instanceof HTMLSelectElement ? { selectedIndex: 0 } : { value: "" });
  }
  forgetColumns();
  part("preview-status").textContent = "";
  hasFile = false;
}

part("refresh").onclick = preview;
form.onchange = ({ target }) => {
  if (target === part("file")) {
    if (hasFile) {
      forgetChoices();
    }
    hasFile = true;
    part("upload-status").textContent = "";
    find("table-name", HTMLInputElement).value ||= (chosenFile()?.name ?? "").split(".")[0].toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, "_");
  } else if (target instanceof Element && target.matches("[name=encoding], [name=delimiter], [name=quote], [name=header], [name=skip]")) {
    // These may give the file other columns.
    forgetColumns();
  }
  preview();
};
