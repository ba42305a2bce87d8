// What the reader's choices lead to: the tree, the boxes and the columns that every part shows.
import { Box, CallerBox } from "./boxes.js";
import { stretchMetric } from "./chart_calls.js";
import { findHotSpots } from "./hot_spots.js";
import { findOwners, ownedCosts } from "./owners.js";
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
    /** The chosen part of the chart, as its first and last time, or null. */
    this.stretch = state.stretch && !state.point ? state.stretch.split("-").map(Number) : null;
    this.metric = this.chosenMetric();
    const { column, before } = this.metric;
    /** Whether the metric is of one moment before the end or of a stretch, not of the whole run. */
    this.isMoment = this.metric.index < 0 || this.metric.name === "peak";
    /** Whether the boxes are only some of the process's stacks. */
    this.isNarrowed = state.focus > 0 || state.thread > 0 || profile.lacksStacks;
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
      foldsInterpreter: profile.hasPlumbing && !state.interpreter,
      hidesNative: profile.hasScripts && !state.native,
      showsTypes: state.types && this.metric.flags.includes("heap"),
    };
    /** Always top-down, whatever the boxes are. */
    this.tree = reuse("tree", [JSON.stringify(filters)], () => new Tree(profile, filters));
    this.root = this.isBottomUp ? this.bottomUpRoot() : this.topDownRoot();
    /** The stacks that the boxes show. Bottom-up, those of a focus are its callers. */
    this.drawnTree = this.isBottomUp && state.focus ? this.root.tree : this.tree;
    this.zoomed = this.nearestDrawn(this.root.find(state.zoom));
    const box = state.box && state.view !== "functions" ? this.root.find(state.box) : this.root;
    /** The chosen box, or null. */
    this.box = box.parent && box;
    /** The chosen frame, or 0. */
    this.frame = box.frame || state.function;
    this.search = reuse("search", [state.search, this.root, this.width], () =>
      state.search ? new Search(state.search, this.drawnTree, this.root, this.width) : null,
    );
    this.hotPath = new Set(state.hot ? this.hottest().path : []);
  }

  /** @returns {Metric} */
  chosenMetric() {
    const { profile, state, stretch } = this;
    if (stretch) return reuse("stretch", [state.stretch], () => stretchMetric(profile, stretch));
    if (state.point) return reuse("point", [state.point], () => profile.liveAt(state.point - 1));
    return profile.metric(state.metric) ?? profile.metrics[0];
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

  /**
   * Within the zoom, the node where the top problem's function costs most, or else any function.
   * In a diff, its cost is its change.
   */
  hottestOwner() {
    const { tree, metric, zoomed } = this;
    const [spot] = findHotSpots(tree, metric, 1);
    const costs = ownedCosts(tree, metric.column);
    const earlier = metric.before && ownedCosts(tree, metric.before);
    const size = (/** @type {number} */ node) => Math.abs(costs[node] - (earlier?.[node] ?? 0));
    const [first, widths] = [tree.positions[zoomed.nodes[0]], tree.total(this.width)];
    const inside = tree.order
      .subarray(first, first + tree.sizes[zoomed.nodes[0]])
      .filter((node) => size(node) > 0 && widths[node] > 0);
    const ofSpot = inside.filter((node) => tree.frames[node] === spot?.frame);
    return (ofSpot.length ? ofSpot : inside).reduce(
      (best, node) => (size(node) > size(best) ? node : best),
      0,
    );
  }

  /**
   * The end of the hot path. Top-down it leads to the top problem and on through the library code
   * that this calls. Bottom-up it follows the widest callers.
   */
  hottest() {
    const owner = this.isBottomUp ? 0 : this.hottestOwner();
    let box = owner ? this.root.find(String(this.tree.origins[owner])) : this.zoomed;
    const { owners } = findOwners(this.tree);
    const widthOf = (/** @type {Box} */ each) => each.total(this.width);
    for (;;) {
      const [next] = this.drawnChildren(box)
        .filter((child) => !owner || owners[child.nodes[0]] === owner)
        .sort((a, b) => widthOf(b) - widthOf(a));
      if (!next || (!this.isBottomUp && box.self(this.width) > widthOf(next))) return box;
      box = next;
    }
  }

  /** @param {Column} column */
  whole(column) {
    return this.tree.total(column)[0];
  }
}

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
