// What the reader's choices lead to: the tree, the boxes and the columns that every part shows.
import { Box, CallerBox } from "./boxes.js";
import { Search } from "./search.js";
import { findStartUpRows } from "./start_up.js";
import { Tree, keepsEverything } from "./tree.js";

/** @import {Column, Metric, Profile} from "./profile.js" */
/** @import {State} from "./state.js" */
/** @import {Filters} from "./tree.js" */

/** @type {Record<string, (before: number, after: number) => number>} */
const DIFF_SHAPES = {
  both: (before, after) => Math.max(before, after),
  before: (before) => before,
  after: (_, after) => after,
  change: (before, after) => Math.abs(after - before),
};

/** @type {Map<string, {inputs: unknown[], value: unknown}>} */
const lastResults = new Map();

/**
 * Computes a value again only when one of its inputs has changed.
 * @template T
 * @param {string} name
 * @param {unknown[]} inputs
 * @param {() => T} compute
 */
export function reuse(name, inputs, compute) {
  let last = lastResults.get(name);
  if (!last || last.inputs.some((input, i) => input !== inputs[i]))
    lastResults.set(name, (last = { inputs, value: compute() }));
  return /** @type {T} */ (last.value);
}

export class Scene {
  /**
   * @param {Profile} profile
   * @param {State} state
   */
  constructor(profile, state) {
    this.profile = profile;
    this.state = state;
    this.isDark = (state.theme || (prefersDark.matches ? "dark" : "light")) === "dark";
    this.isBottomUp = state.view === "bottom-up";
    this.isByWidth = state.sort ? state.sort === "width" : this.isBottomUp;
    /** @type {Metric} */
    this.metric = state.point
      ? reuse("point", [state.point], () => profile.liveAt(state.point - 1))
      : (profile.metric(state.metric) ?? profile.metrics[0]);
    const { column, before } = this.metric;
    /** @type {Column} */
    this.width = reuse("width", [column, state.shape], () =>
      before
        ? { ...column, derived: { of: [before, column], by: DIFF_SHAPES[state.shape] } }
        : column,
    );
    /** @type {Filters} */
    const filters = {
      thread: state.thread,
      focus: state.focus,
      hidden: state.hide ? state.hide.split(".").map(Number) : [],
      mergesInlined: !state.inlined,
      collapsesRecursion: !state.recursion,
      foldsLibraries: !state.libraries,
    };
    /** Always top-down, whatever the boxes are. */
    this.tree = reuse("tree", [JSON.stringify(filters)], () => new Tree(profile, filters));
    this.root = this.isBottomUp ? this.bottomUpRoot() : this.topDownRoot();
    this.zoomed = this.nearestDrawn(this.root.find(state.zoom));
    const box = state.box && state.view !== "functions" ? this.root.find(state.box) : this.root;
    /** The chosen box, or null. */
    this.box = box.parent && box;
    /** The chosen frame, or 0. */
    this.frame = box.frame || state.function;
    this.search = reuse("search", [state.search, this.root, this.width], () =>
      state.search ? new Search(state.search, this.tree, this.root, this.width) : null,
    );
    this.hotPath = new Set(state.hot ? this.hottest().path : []);
  }

  topDownRoot() {
    return reuse("top-down", [this.tree, this.state.startup], () => {
      const root = new Box(this.tree, null, [0]);
      if (!this.state.startup) root.startUpRows = findStartUpRows(this.tree);
      return root;
    });
  }

  /** @returns {Box} */
  bottomUpRoot() {
    const { filters } = this.tree;
    const endsAtFocus = filters.focus > 0;
    const splitsNarrow = !!this.metric.column.frameSelf && keepsEverything(filters);
    return reuse("bottom-up", [this.tree, splitsNarrow], () =>
      CallerBox.root(
        endsAtFocus || splitsNarrow
          ? new Tree(this.profile, { ...filters, endsAtFocus, splitsNarrow })
          : this.tree,
      ),
    );
  }

  /**
   * A box may have no width in this metric. Its nearest ancestor with one then stands in.
   * @param {Box} box
   */
  nearestDrawn(box) {
    while (box.parent && !box.total(this.width)) box = box.parent;
    return box;
  }

  /**
   * The children that have a width, from left to right.
   * @param {Box} box
   */
  drawnChildren(box) {
    const { width, isByWidth } = this;
    const known = reuse("order", [this.root, width, isByWidth], () => new Map());
    if (!known.has(box)) {
      const children = box.children.filter((child) => child.total(width));
      const byWidth = Number(isByWidth);
      children.sort((a, b) => byWidth * (b.total(width) - a.total(width)) || a.frame - b.frame);
      known.set(box, children);
    }
    return /** @type {Box[]} */ (known.get(box));
  }

  /**
   * @param {Box} box
   * @returns {Box | undefined}
   */
  widestChild(box) {
    const children = this.drawnChildren(box);
    const wider = (/** @type {Box} */ a, /** @type {Box} */ b) =>
      b.total(this.width) > a.total(this.width) ? b : a;
    return children.reduce(wider, children[0]);
  }

  /** Follows the widest child from the zoomed box, until a box's own cost is greater. */
  hottest() {
    let box = this.zoomed;
    for (let next; (next = this.widestChild(box)); box = next)
      if (!this.isBottomUp && box.self(this.width) > next.total(this.width)) break;
    return box;
  }

  /** @param {Column} column */
  whole(column) {
    return this.tree.total(column)[0];
  }
}

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
