// The table of functions. A recursive function's cost is counted once.
import { changeClass, changeText, exactText, rateText, statusOf, unitTitle } from "./amounts.js";
import { barStyle, baseName, button, byId, element, fill, swatch } from "./elements.js";
import { fitCaption } from "./captions.js";
import { keepingFocus } from "./keyboard_focus.js";
import { percent, relativeChange, rounded } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {Column} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} heading
 * @property {(frame: number) => number} rank
 * @property {(frame: number) => HTMLElement} cell
 */

const ROWS_AT_A_TIME = 200;

/**
 * The columns for self or for total.
 * @param {Scene} scene
 * @param {"Self" | "Total"} heading
 * @returns {TableColumn[]}
 */
function costColumns(scene, heading) {
  const { tree, metric } = scene;
  const { column, before } = metric;
  const key = heading.toLowerCase();
  const readFor = (/** @type {number} */ frame) => (/** @type {Column} */ each) =>
    (heading === "Self" ? tree.frameSelf(each) : tree.frameTotal(each))[frame];
  /** @type {(key: string, heading: string, of: Column) => TableColumn} */
  const exact = (key, heading, of) => ({
    key,
    heading,
    rank: (frame) => readFor(frame)(of),
    cell: (frame) => element("td", {}, exactText(metric, readFor(frame), of)),
  });
  if (!before) {
    const whole = scene.whole(column);
    const value = exact(key, heading, column);
    const cell = (/** @type {number} */ frame) =>
      element(
        "td.share",
        { style: barStyle(value.rank(frame), whole) },
        percent(value.rank(frame), whole),
      );
    return [value, { ...value, key: `${key}-share`, heading: "%", cell }];
  }
  const [earlier, later] = [
    exact(`${key}-before`, `${heading} before`, before),
    exact(key, "after", column),
  ];
  const change = (/** @type {number} */ frame) => Math.abs(later.rank(frame) - earlier.rank(frame));
  /** @type {(text: (frame: number) => string) => TableColumn["cell"]} */
  const marked = (text) => (frame) =>
    element(`td${changeClass(earlier.rank(frame), later.rank(frame))}`, {}, text(frame));
  return [
    earlier,
    later,
    {
      key: `${key}-change`,
      heading: "change",
      rank: change,
      cell: marked((frame) => changeText(metric, readFor(frame))),
    },
    {
      key: `${key}-relative`,
      heading: "%",
      rank: (frame) => change(frame) / (earlier.rank(frame) || Number.EPSILON),
      cell: marked(
        (frame) =>
          statusOf(scene.profile, (each) => tree.frameTotal(each)[frame]) ||
          relativeChange(earlier.rank(frame), later.rank(frame)),
      ),
    },
  ];
}

/**
 * @param {Scene} scene
 * @returns {TableColumn[]}
 */
function callColumns({ profile, tree, metric, isMoment }) {
  const calls = profile.metric("calls");
  if (!calls || calls.before || calls === metric) return [];
  const counts = tree.frameSelf(calls.column);
  const each = (/** @type {number} */ frame) =>
    counts[frame] && tree.calledTotal(metric.column)[frame] / 10 ** metric.decimals / counts[frame];
  /** @type {(key: string, heading: string, rank: (frame: number) => number) => TableColumn} */
  const known = (key, heading, rank) => ({
    key,
    heading,
    rank: (frame) => rank(frame) || 0,
    cell: (frame) =>
      element("td", {}, counts[frame] && !Number.isNaN(rank(frame)) ? rounded(rank(frame)) : "–"),
  });
  if (isMoment) return [known("calls", "Calls in the whole run", (frame) => counts[frame])];
  return [known("calls", "Calls", (frame) => counts[frame]), known("per-call", "Per call", each)];
}

/**
 * For misses and the like: the function's total as a share of what it is a part of.
 * @param {Scene} scene
 * @returns {TableColumn[]}
 */
function rateColumns({ profile, tree, metric }) {
  if (!metric.rateOf.length || metric.before) return [];
  const text = (/** @type {number} */ frame) =>
    rateText(profile, metric, (column) => tree.frameTotal(column)[frame]);
  return [
    {
      key: "rate",
      heading: `Total, of ${metric.rateWords}`,
      rank: (frame) => Number(text(frame).replace(/[<>%]/g, "")),
      cell: (frame) => element("td", {}, text(frame) || "–"),
    },
  ];
}

/**
 * @param {Scene} scene
 * @returns {TableColumn}
 */
function nameColumn({ profile, isDark }) {
  const cell = (/** @type {number} */ id) => {
    const { name, names, colors, isInlined, place, object } = profile.frames[id];
    const caption = fitCaption(names, 70 * 2, (text) => text.length * 2);
    const code = element(isInlined ? "code.inlined" : "code", {}, caption);
    const where = place ? `${baseName(place.file)}:${place.line}` : baseName(object);
    return element(
      "th",
      { scope: "row", title: name, "data-where": where },
      swatch(colors[Number(isDark)]),
      code,
    );
  };
  return { key: "name", heading: "Function", rank: (frame) => -frame, cell };
}

export class FunctionTable {
  /** @param {Controller} controller */
  constructor(controller) {
    this.controller = controller;
    /** @type {number[]} the frames, in order */
    this.frames = [];
    /** @type {TableColumn[]} */
    this.columns = [];
    this.limit = ROWS_AT_A_TIME;
  }

  /** @param {Scene} scene */
  show(scene) {
    const { state, tree, metric, search, isDark } = scene;
    byId("functions").hidden = state.view !== "functions";
    if (state.view !== "functions") return;
    reuse("table", [tree, metric, search, state.order, isDark], () => this.sort(scene));
    for (const row of byId("functions").querySelectorAll("tbody tr"))
      row.ariaSelected = String(Number(row.getAttribute("data-frame")) === scene.frame);
    reuse("table scroll", [scene.frame], () =>
      byId("functions")
        .querySelector('[aria-selected="true"]')
        ?.scrollIntoView({ block: "nearest" }),
    );
  }

  /** @param {Scene} scene */
  sort(scene) {
    const { tree, metric, search, state } = scene;
    this.columns = [
      nameColumn(scene),
      ...costColumns(scene, "Self"),
      ...costColumns(scene, "Total"),
      ...rateColumns(scene),
      ...callColumns(scene),
    ];
    const sorted =
      this.columns.find(({ key }) => key === state.order.replace(/^-/, "")) ?? this.columns[1];
    const totals = [metric.column, metric.before ?? metric.column].map((column) =>
      tree.frameTotal(column),
    );
    const ranks = scene.profile.frames.map(
      (_, frame) => sorted.rank(frame) * (state.order[0] === "-" ? -1 : 1),
    );
    this.frames = [...ranks.keys()]
      .filter(
        (frame) => (totals[0][frame] || totals[1][frame]) && (!search || search.isMatch[frame]),
      )
      .sort((a, b) => ranks[b] - ranks[a] || totals[0][b] - totals[0][a]);
    this.limit = ROWS_AT_A_TIME;
    this.build();
    reuse(
      "table top",
      [tree, metric, search, state.order],
      () => (byId("functions").scrollTop = 0),
    );
  }

  build() {
    const { controller } = this;
    const { metric, tree, profile } = controller.scene;
    const rows = this.frames.slice(0, this.limit).map((frame) => {
      const row = element(
        "tr",
        { "data-frame": frame },
        this.columns.map(({ cell }) => cell(frame)),
      );
      row.addEventListener("click", () => controller.selectFunction(frame));
      row.addEventListener("dblclick", () => controller.reveal(frame));
      return row;
    });
    const caveats = [
      !tree.hasExactFrames && " With these filters, the values leave out the merged stacks.",
      !!metric.column.unlisted && " They leave out the stacks too small for this point to list.",
    ];
    const caption = element(
      "caption",
      {},
      `${rounded(this.frames.length)} functions. Self and total: ${unitTitle(profile, metric)}.`,
      caveats,
    );
    const head = element(
      "thead",
      {},
      element(
        "tr",
        {},
        this.columns.map((column) => this.heading(column)),
      ),
    );
    const left = this.frames.length - rows.length;
    fill(
      byId("functions"),
      element("table", { role: "grid" }, caption, head, element("tbody", {}, rows)),
      left > 0 &&
        button(
          ".more-rows",
          { "data-key": "more rows" },
          () => this.extend(),
          `Show more (${rounded(left)} left)`,
        ),
    );
  }

  extend() {
    this.limit += ROWS_AT_A_TIME;
    keepingFocus(() => this.build());
    this.controller.show();
  }

  /** @param {TableColumn} column */
  heading({ key, heading }) {
    const { order } = this.controller.state;
    const isSorted = order === key || order === `-${key}`;
    const direction = (order === key) === (key === "name") ? "ascending" : "descending";
    const sort = () => this.controller.change({ order: order === key ? `-${key}` : key });
    const attributes = { scope: "col", "aria-sort": isSorted ? direction : undefined };
    return element("th", attributes, button("", { "data-key": `sort ${key}` }, sort, heading));
  }

  /** @param {number} step 1 for the next row, -1 for the previous */
  move(step) {
    const next = Math.max(0, this.frames.indexOf(this.controller.scene.frame) + step);
    if (next >= this.frames.length) return;
    while (next >= this.limit) this.extend();
    this.controller.selectFunction(this.frames[next], "choosing");
  }
}
