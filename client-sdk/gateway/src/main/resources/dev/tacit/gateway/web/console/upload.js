import { NoReply, call, pause, reason } from "./api.js";
import { agrees, count, find, part } from "./dom.js";
import { chosenFile, forgetChoices, options, send, stopPreview, tableName } from "./preview.js";
import { showTables } from "./tables.js";

const POLL_MILLIS = 250;

/**
 * @param {string} text
 * @param {number} [share] of the work, or none where that is not known
 */
function showProgress(text, share) {
  part("upload-status").textContent = text;
  if (share) {
    find("load-progress", HTMLProgressElement).value = share;
  } else {
    part("load-progress").removeAttribute("value");
  }
}

/** @param {boolean} busy */
function showBusy(busy) {
  find("choices", HTMLFieldSetElement).disabled = find("load", HTMLButtonElement).disabled = busy;
  find("cancel-load", HTMLButtonElement).disabled = part("load-progress").hidden = !busy;
}

export async function load() {
  const file = chosenFile();
  const name = tableName();
  const status = part("upload-status");
  status.className = "faint";
  try {
    const query = options();
    if (!file || (query.get("mode") === "replace" && !(await agrees(`Replace the table ${name}, and delete the rows that it has?`, "Replace")))) {
      return;
    }
    stopPreview();
    showBusy(true);
    // The tables are listed again however it ends, or the service would learn that it failed.
    const { rows, notes, abilities } = await transfer(file, query).finally(() => void showTables());
    find("upload", HTMLFormElement).reset();
    forgetChoices();
    status.textContent = [`Loaded ${count(rows, "row")} into the ${query.get("kind")} table ${name}.`, ...abilities, ...notes].join("\n");
  } catch (failure) {
    status.className = "error";
    status.textContent = reason(failure);
  } finally {
    showBusy(false);
  }
}

/**
 * @param {File} file
 * @param {URLSearchParams} query
 */
async function transfer(file, query) {
  const id = crypto.randomUUID();
  const connection = new AbortController();
  let [sent, wanted, ended] = [0, true, false];
  query.set("id", id);
  part("cancel-load").onclick = () => (wanted = false);

  const watch = async () => {
    while (!ended) {
      const state = await call(wanted ? "GET" : "DELETE", `statements/${id}`).catch(() => null);
      if (ended) {
        return;
      } else if (!wanted) {
        showProgress("Cancelling…");
        // Once all is sent, only the gateway's reply tells how the load ended.
        if (state && sent < 1) {
          connection.abort();
        }
      } else if (sent < 1) {
        showProgress("Sending the file…", sent);
      } else {
        showProgress(state?.progress ? "Encrypting and storing…" : "Reading the file…", state?.progress);
      }
      await pause(POLL_MILLIS);
    }
  };
  showProgress("Sending the file…");
  watch();
  try {
    return await send(file, query, { signal: connection.signal, sent: (share) => (sent = share) });
  } catch (failure) {
    if (!(failure instanceof NoReply)) {
      throw failure;
    }
    const cause = connection.signal.aborted ? "The load was cancelled." : failure.message;
    throw new Error(`${cause} ${sent < 1 ? "Nothing was loaded." : "The file may have been loaded, whole; look before you repeat it."}`, { cause: failure });
  } finally {
    ended = true;
  }
}
