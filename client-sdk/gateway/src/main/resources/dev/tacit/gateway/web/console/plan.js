import { count, element, shape, size } from "./dom.js";

/** @import { Round, Step } from "./api.js" */

const LEVEL_WIDTH = 30;

/**
 * Each template, with the places of its ciphertexts marked.
 *
 * @param {Step[]} steps
 */
export function templates(steps) {
  const texts = steps.map(({ template }) =>
    element("pre", "", ...template.split(/(\$\d+)/).map((piece, i) => (i % 2 ? element("mark", "", piece) : piece))),
  );
  const reads = steps.some(({ path }) => path === "read") ? " Of a step that reads, it saw only which columns." : "";
  const note = steps.length ? `Each marked place came encrypted, and so did the answer.${reads}` : "Nothing: the gateway answered.";
  return [...texts, element("p", "faint", note)];
}

/**
 * A line for each round: its request, a node for each level of products, and its reply.
 *
 * @param {Step[]} steps
 */
export function drawing(steps) {
  return steps.flatMap((step, i) => [
    ...step.rounds.map((round, j) =>
      step.path === "read"
        ? element("p", "", `Step ${i + 1} (read): ${round.strategy}, ${size(round.replyBytes)} of whole columns`)
        : drawRound(round, `Step ${i + 1} (${step.path}), round ${j + 1}`),
    ),
    ...step.clientLearns.map((fact) => element("p", "faint", `The gateway also learns ${fact}.`)),
  ]);
}

/**
 * @param {Round} round
 * @param {string} name
 */
function drawRound(round, name) {
  const end = 190 + LEVEL_WIDTH * round.depth;
  /** @type {(x: number, text: string) => Element[]} */
  const box = (x, text) => [
    shape("rect", { class: "box", x, y: 24, width: 160, height: 28, rx: 6 }),
    shape("text", { x: x + 80, y: 39, "text-anchor": "middle" }, text),
  ];
  const levels = Array.from({ length: round.depth }, (_, level) => [
    shape("circle", { class: "filled", cx: 190 + LEVEL_WIDTH * level, cy: 38, r: 11 }),
    shape("text", { class: "inverse", x: 190 + LEVEL_WIDTH * level, y: 39, "text-anchor": "middle" }, String(level + 1)),
  ]);
  const title = `${name}: ${round.strategy} on ${round.parameters}, depth ${round.depth} (${count(round.depth, "level")} of products)`;
  return element(
    "div",
    "",
    shape(
      "svg",
      { width: Math.max(640, end + 162), height: 58, role: "img", "aria-label": title },
      shape("text", { x: 0, y: 10 }, title),
      shape("line", { x1: 160, y1: 38, x2: end, y2: 38 }),
      ...box(1, `request, ${size(round.requestBytes)}`),
      ...levels.flat(),
      ...box(end, `reply, ${size(round.replyBytes)}`),
    ),
  );
}
