import { call, reason, token } from "./api.js";
import { find, part, showView } from "./dom.js";
import { restoreDraft } from "./editor.js";
import { clearHistory, showHistory } from "./history.js";
import { cancel, resume, run } from "./statement.js";
import { forget, isOwner, unlock } from "./store.js";
import { setWriter, showTables } from "./tables.js";
import { load } from "./upload.js";

const REFUSAL = "tacit-refusal";
const otherTabs = new BroadcastChannel("tacit-sign-out");

// Both load the page again, so that the next user finds nothing of the last one's there.

async function signOut() {
  otherTabs.postMessage(await forget());
  location.reload();
}

/**
 * What was kept stays encrypted, for when the user signs in again.
 *
 * @param {string} message
 */
function turnAway(message) {
  token.forget();
  sessionStorage.setItem(REFUSAL, message);
  location.reload();
}

async function signIn() {
  try {
    token.set((await call("POST", "session", undefined, { bearer: find("token", HTMLInputElement).value.trim() })).token);
    location.reload();
  } catch (failure) {
    part("sign-in-error").textContent = reason(failure);
  }
}

async function enter() {
  part("outage").hidden = true;
  try {
    await unlock();
    const user = await call("GET", "user");
    part("user").textContent = user.name;
    setWriter(user.writer);
    part("workspace").hidden = part("sign-out").hidden = false;
    await Promise.all([restoreDraft(), showHistory()]);
    await Promise.all([showTables(), resume()]);
  } catch (failure) {
    part("outage-cause").textContent = reason(failure);
    part("outage").hidden = failure instanceof Error && failure.cause === "UNAUTHENTICATED";
    part("sign-out").hidden = false;
  }
}

/**
 * @param {string} form
 * @param {() => unknown} action
 */
function onSubmit(form, action) {
  part(form).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

onSubmit("sign-in", signIn);
onSubmit("editor", run);
onSubmit("upload", load);
part("cancel").onclick = cancel;
part("retry").onclick = enter;
part("clear-history").onclick = clearHistory;
part("to-query").onclick = () => showView("query");
part("to-upload").onclick = () => showView("upload");
part("sign-out").onclick = signOut;
addEventListener("refused", (event) => token.get() && turnAway(event instanceof CustomEvent ? event.detail : ""));
otherTabs.onmessage = async ({ data }) => (await isOwner(data)) && signOut();

if (token.get()) {
  await enter();
} else {
  part("sign-in-error").textContent = sessionStorage.getItem(REFUSAL);
  sessionStorage.removeItem(REFUSAL);
  part("sign-in").hidden = false;
  part("token").focus();
}
