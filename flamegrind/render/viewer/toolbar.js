// The controls above the graph, and a chip for each filter that is on.
import { rateMetrics } from "./coloring.js";
import { button, byId, chooser, element, fill, frameName } from "./elements.js";
import { grouped } from "./numbers.js";
import { timeCauses } from "./time_causes.js";
import { MERGED_THREADS } from "./tree.js";

/** @import {Controller} from "./controller.js" */
/** @import {Content} from "./elements.js" */

/** Each takes something away, so it is on when its part of the state is false. */
const SIMPLIFIERS = /** @type {const} */ ([
  [
    "libraries",
    "Fold libraries",
    "Charge library code to the function of yours that called it (l)",
  ],
  ["interpreter", "Fold interpreter", "Charge the interpreter's own functions to the script"],
  ["native", "Script only", "Take out every frame that is not the script's"],
  ["inlined", "Merge inlined", "Merge inlined frames into their callers (i)"],
  ["recursion", "Collapse recursion", "Fold recursion onto each function's outermost frame (r)"],
]);

export const SHAPES = /** @type {[string, string][]} */ ([
  ["both", "Both"],
  ["before", "Before"],
  ["after", "After"],
  ["change", "Change"],
]);

/**
 * @param {string} wording
 * @param {[string, string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function segments(wording, options, chosen, choose) {
  const buttons = options.map(([value, text]) =>
    button(
      "",
      { "aria-pressed": value === chosen, "data-key": `${wording} ${value}` },
      () => choose(value),
      text,
    ),
  );
  return element("div.segments", { role: "group", "aria-label": wording, title: wording }, buttons);
}

/**
 * @param {string} wording
 * @param {string} title
 * @param {boolean} isOn
 * @param {() => void} act
 */
const toggleButton = (wording, title, isOn, act) =>
  button("", { "aria-pressed": isOn, title, "data-key": wording }, act, wording);

/** @param {Controller} controller */
function graphControls(controller) {
  const { state, profile } = controller;
  /** @type {[string, string][]} */
  const rates = rateMetrics(profile).map(({ name }) => [name, `Colour: ${name} per instruction`]);
  if (timeCauses(profile).length) rates.push(["time", "Colour: why it is slow"]);
  return [
    profile.about.isDiff &&
      segments("Widths", SHAPES, state.shape, (shape) => controller.change({ shape })),
    element(
      "div.segments",
      {},
      toggleButton("Icicle", "Put the root at the top (v)", state.icicle, () =>
        controller.toggle("icicle"),
      ),
      toggleButton(
        "Widest first",
        "Sort by width instead of by name (w)",
        controller.scene.isByWidth,
        () => toggleSort(controller),
      ),
      toggleButton("Hot path", "Highlight the way to the top problem (h)", state.hot, () =>
        controller.toggleHotPath(),
      ),
    ),
    rates.length > 0 &&
      chooser("Colour", [["category", "Colour: whose code"], ...rates], state.color, (color) =>
        controller.change({ color }),
      ),
  ];
}

/** @param {Controller} controller */
export function toggleSort(controller) {
  controller.change({ sort: controller.scene.isByWidth ? "name" : "width" });
}

/** @param {Controller} controller */
function threadChooser(controller) {
  const order = new Intl.Collator("en", { numeric: true });
  /** @type {[string, string][]} */
  const threads = controller.profile.frames.flatMap(({ kind, name }, id) =>
    kind === "thread" ? [[String(id), name.replace(/^\[(.*)\]$/, "$1")]] : [],
  );
  threads.sort((a, b) => order.compare(a[1], b[1]));
  const choose = (/** @type {string} */ value) => controller.setThread(Number(value));
  /** @type {[string, string][]} */
  const all = [
    ["0", "All threads"],
    [String(MERGED_THREADS), "All threads, merged"],
  ];
  return (
    threads.length > 0 &&
    chooser("Thread", [...all, ...threads], String(controller.state.thread), choose)
  );
}

/** @param {Controller} controller */
function chips(controller) {
  const { state, scene, profile } = controller;
  /** @type {(wording: string, frame: number, undo: () => void) => Content} */
  const chip = (wording, frame, undo) =>
    button(
      ".chip",
      { title: "Undo", "data-key": `${wording} ${frame}` },
      undo,
      `${wording} `,
      frameName(profile.frames[frame]),
      " ×",
    );
  const { hidden } = scene.tree.filters;
  const unhide = (/** @type {number} */ frame) =>
    controller.change({ hide: hidden.filter((each) => each !== frame).join(".") });
  return [
    scene.stretch &&
      button(
        ".chip",
        { title: "Undo", "data-key": "stretch" },
        () => controller.setStretch(""),
        `Stretch ${scene.stretch.map((time) => grouped(time)).join(" to ")} ×`,
      ),
    state.focus > 0 && chip("Focus", state.focus, () => controller.change({ focus: 0 })),
    ...hidden.map((frame) => chip("Hidden", frame, () => unhide(frame))),
    scene.zoomed.depth > 0 &&
      state.view !== "functions" &&
      chip("Zoom", scene.zoomed.frame, () => controller.change({ zoom: "" })),
  ];
}

/** @param {Controller} controller */
export function showToolbar(controller) {
  const { state, profile } = controller;
  /** @type {[string, string][]} */
  const views = [
    ["top-down", "Top-down"],
    ["bottom-up", "Bottom-up"],
    ["functions", "Functions"],
  ];
  const hasEffect = {
    libraries: profile.frames.some((frame) => frame.isLibrary),
    inlined: profile.frames.some((frame) => frame.isInlined),
    interpreter: profile.hasPlumbing,
    native: profile.hasScripts,
    recursion: true,
  };
  const simplifiers = SIMPLIFIERS.map(
    ([key, wording, title]) =>
      hasEffect[key] && toggleButton(wording, title, !state[key], () => controller.toggle(key)),
  );
  fill(
    byId("toolbar"),
    segments("View", views, state.view, (view) => controller.setView(view)),
    profile.chart &&
      element("div.segments", {}, [
        toggleButton("Time order", "Show what ran when (o)", state.chart, () =>
          controller.toggle("chart"),
        ),
      ]),
    element("div.segments", {}, simplifiers),
    controller.scene.metric.flags.includes("heap") &&
      profile.typeNodes.some(Boolean) &&
      element("div.segments", {}, [
        toggleButton("Types", "Put the allocated type on top of each stack", state.types, () =>
          controller.toggle("types"),
        ),
      ]),
    state.view !== "functions" && graphControls(controller),
    threadChooser(controller),
  );
  fill(byId("chips"), chips(controller));
}
