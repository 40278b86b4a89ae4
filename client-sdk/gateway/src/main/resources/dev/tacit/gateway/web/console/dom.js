// Content only ever becomes text nodes, so no value of a table can be taken for markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page lacks #${id}`);
  }
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/** @param {number} bytes */
export function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * @param {string} text
 * @param {() => unknown} action
 */
export function button(text, action) {
  return Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick: action });
}

/**
 * Whether the user agrees to lose something.
 *
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function agrees(question, verb) {
  const dialog = find("question", HTMLDialogElement);
  part("question-text").textContent = `${question} That cannot be undone.`;
  part("agree").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue === "yes")));
}

/** @param {"query" | "upload"} view */
export function showView(view) {
  for (const one of ["query", "upload"]) {
    part(one).hidden = one !== view;
    part(`to-${one}`).ariaPressed = String(one === view);
  }
}
