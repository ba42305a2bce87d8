// The keyboard: one table gives both what each key does and its line in the help.
import { rateMetrics } from "./coloring.js";
import { copyName } from "./details.js";
import { byId, element, fill } from "./elements.js";
import { arrangeMetrics } from "./header.js";
import { timeCauses } from "./time_causes.js";
import { chosenPoint } from "./timeline.js";
import { SHAPES, toggleSort } from "./toolbar.js";

/** @import {Controller} from "./controller.js" */
/** @import {FunctionTable} from "./table.js" */

/** @typedef {[string[], string, (which: number) => void]} Binding keys, help, and the action */

const KEY_SIGNS = new Map([
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["Escape", "Esc"],
]);

/**
 * @param {string[]} choices
 * @param {string} current
 * @param {number} step
 */
const cycle = (choices, current, step) =>
  choices.at((choices.indexOf(current) + step) % choices.length) ?? current;

/**
 * @param {Controller} controller
 * @param {FunctionTable} table
 * @param {number} arrow up, down, left or right
 */
function moveChoice(controller, table, arrow) {
  const { scene, state } = controller;
  if (state.view === "functions") {
    if (arrow < 2) table.move(arrow ? 1 : -1);
    return;
  }
  const box = scene.nearestDrawn(scene.box ?? scene.zoomed);
  const siblings = box.parent ? scene.drawnChildren(box.parent) : [];
  const vertical = (arrow === 1) === state.icicle ? scene.widestChild(box) : box.parent;
  const next = arrow < 2 ? vertical : siblings[siblings.indexOf(box) + (arrow === 2 ? -1 : 1)];
  if (next) controller.select(next);
}

/** @param {Controller} controller */
function enter(controller) {
  const { box, frame } = controller.scene;
  if (box) controller.zoomTo(box);
  else if (frame) controller.reveal(frame);
}

/** @param {Controller} controller */
function stepBack(controller) {
  const { search, hot } = controller.state;
  controller.change(
    search || hot ? { search: "", hot: false } : { zoom: "", box: "", function: 0, line: "" },
  );
}

/**
 * @param {Controller} controller
 * @param {FunctionTable} table
 * @returns {Record<string, Binding[]>}
 */
function bindingsFor(controller, table) {
  const { profile } = controller;
  const metrics = arrangeMetrics(profile).flatMap((group) => group.map(({ name }) => name));
  const colors = ["category", ...rateMetrics(profile).map(({ name }) => name)];
  if (timeCauses(profile).length) colors.push("time");
  const peak = profile.timeline.findIndex((point) => point.isPeak);
  const stepPoint = (/** @type {number} */ step) => {
    const point = chosenPoint(controller.scene);
    controller.setPoint(point < 0 ? profile.timeline.length - 1 : point + step);
  };
  return {
    Move: [
      [
        ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"],
        "Choose a box or a row",
        (arrow) => moveChoice(controller, table, arrow),
      ],
      [["Enter"], "Zoom to it", () => enter(controller)],
      [
        ["Backspace"],
        "Zoom out one step",
        () => controller.zoomTo(controller.scene.zoomed.parent ?? controller.scene.root),
      ],
      [["Escape"], "Leave the search, clear it, reset the zoom", () => stepBack(controller)],
      [
        ["/"],
        "Search by name or regex; Enter steps on",
        () => /** @type {HTMLInputElement} */ (byId("search")).select(),
      ],
      [
        ["n", "N"],
        "Next and previous match",
        (back) => controller.stepThroughMatches(back ? -1 : 1),
      ],
      [["h"], "Highlight the way to the top problem", () => controller.toggleHotPath()],
      [
        ["[", "]"],
        "Earlier and later on the heap's timeline",
        (later) => stepPoint(later ? 1 : -1),
      ],
      [["p"], "The heap at its peak", () => controller.setPoint(peak)],
    ],
    Show: [
      [
        ["m", "M"],
        "Next and previous metric",
        (back) => controller.setMetric(cycle(metrics, controller.state.metric, back ? -1 : 1)),
      ],
      [
        ["1", "2", "3"],
        "Top-down, bottom-up, functions",
        (i) => controller.setView(["top-down", "bottom-up", "functions"][i]),
      ],
      [["v"], "Flame or icicle", () => controller.toggle("icicle")],
      [["w"], "Sort by name or by width", () => toggleSort(controller)],
      [
        ["k"],
        "Colour by owner, by misses or by cause",
        () => controller.change({ color: cycle(colors, controller.state.color, 1) }),
      ],
      [
        ["b"],
        "A diff's next shape",
        () =>
          controller.change({
            shape: cycle(
              SHAPES.map(([shape]) => shape),
              controller.state.shape,
              1,
            ),
          }),
      ],
      [["o"], "Time order, if the page has a chart", () => controller.toggle("chart")],
      [["s"], "Source view, if the page has source", () => controller.toggle("source")],
      [["d"], "Detail panel", () => controller.toggle("details")],
      [["t"], "Light or dark", () => controller.toggleTheme()],
    ],
    Simplify: [
      [["f"], "Focus on the chosen function", () => controller.focus(controller.scene.frame)],
      [["x"], "Hide it", () => controller.hide(controller.scene.frame)],
      [["l"], "Fold libraries into your code", () => controller.toggle("libraries")],
      [["i"], "Merge inlined frames", () => controller.toggle("inlined")],
      [["r"], "Collapse recursion", () => controller.toggle("recursion")],
      [["u"], "Undo all of these", () => controller.clearFilters()],
      [["a"], "Unfold the start-up frames", () => controller.toggle("startup")],
      [["c"], "Copy the chosen name", copyName],
      [["?"], "This help", openHelp],
    ],
  };
}

function openHelp() {
  /** @type {HTMLDialogElement} */ (byId("help")).showModal();
}

/**
 * Whether the element with the keyboard's focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, ctrlKey, metaKey, altKey }) {
  const isIn = (/** @type {string} */ selector) =>
    target instanceof Element && target.closest(selector) !== null;
  // AltGr, which types [ and ] on many keyboards, arrives as Ctrl and Alt together.
  if (metaKey || ctrlKey !== altKey || isIn("input, dialog[open]")) return true;
  if (key === "Enter") return isIn("button, summary, select");
  return key.startsWith("Arrow") && isIn("select, #source");
}

/**
 * @param {Controller} controller
 * @param {FunctionTable} table
 */
export function startKeys(controller, table) {
  const groups = bindingsFor(controller, table);
  const bindings = Object.values(groups).flat();
  addEventListener("keydown", (event) => {
    const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
    const key = isFind ? "/" : event.key;
    const binding = bindings.find(([keys]) => keys.includes(key));
    if (!binding || (!isFind && isTaken(event))) return;
    event.preventDefault();
    // Enter must then act on the choice, not on the button that was last clicked.
    if (key.startsWith("Arrow"))
      byId(controller.state.view === "functions" ? "functions" : "graph").focus();
    binding[2](binding[0].indexOf(key));
  });
  const describe = (/** @type {Binding} */ [keys, help]) => [
    element(
      "dt",
      {},
      keys.map((key) => element("kbd", {}, KEY_SIGNS.get(key) ?? key)),
    ),
    element("dd", {}, help),
  ];
  const lists = Object.entries(groups).map(([heading, group]) =>
    element("section", {}, element("h3", {}, heading), element("dl", {}, group.flatMap(describe))),
  );
  fill(byId("keys"), lists);
  byId("open-help").addEventListener("click", openHelp);
  byId("help").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLDialogElement) target.close();
  });
}
