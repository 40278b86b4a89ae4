import { call, reason, token } from "./api.js";
import { find, part } from "./dom.js";
import { cancel, run } from "./editor.js";
import { chooseFile, showTables, upload } from "./tables.js";

/** @param {string} message */
function askForToken(message) {
  token.forget();
  part("workspace").hidden = part("sign-out").hidden = true;
  part("sign-in").hidden = false;
  part("user").textContent = "";
  part("sign-in-error").textContent = message;
  part("token").focus();
}

async function enter() {
  try {
    const user = await call("GET", "user");
    part("user").textContent = `${user.name} (${user.writer ? "writer" : "reader"})`;
    part("upload").hidden = !user.writer;
    part("workspace").hidden = part("sign-out").hidden = false;
    part("sign-in").hidden = true;
    await showTables();
  } catch (failure) {
    askForToken(reason(failure));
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

onSubmit("sign-in", () => {
  token.set(find("token", HTMLInputElement).value.trim());
  // The next user must find nothing of the last one's on the page.
  location.reload();
});
onSubmit("editor", run);
onSubmit("upload", upload);
part("cancel").onclick = cancel;
part("file").onchange = chooseFile;
part("sign-out").onclick = () => {
  token.forget();
  location.reload();
};
part("sql").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    find("editor", HTMLFormElement).requestSubmit();
  }
};
addEventListener("refused", (event) => askForToken(event instanceof CustomEvent ? event.detail : ""));

if (token.get()) {
  await enter();
} else {
  askForToken("");
}
