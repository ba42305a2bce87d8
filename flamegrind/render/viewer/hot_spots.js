// Finds what to fix first. The page comes with the hot spots of the whole profile. Under the
// reader's filters they are worked out here as query/hot_spots.h and transform/filter.h say, and a
// test holds the two together.
import { findOwners } from "./owners.js";
import { Tree, keepsEverything } from "./tree.js";

/** @import {PackedSpot} from "./data.js" */
/** @import {Column, Metric, Place, Profile} from "./profile.js" */

/**
 * @typedef {object} HotSpot
 * @property {number} frame
 * @property {number} amount
 * @property {number} before in a diff
 * @property {number} host for inlined code, the function of the program that has most of it, or 0
 * @property {number} callee the library function that has most of the amount, or 0
 * @property {Place | null} place with line 0 for cost that has no line
 * @property {boolean} isExact otherwise the amount is a lower bound
 * @property {boolean} isWholeFunction the page cannot tell its lines apart
 * @property {boolean} hasLostLines the filters keep only some of its function's stacks
 */

/** @typedef {Omit<PackedSpot, "metric">} Spot */

class SpotFinder {
  /** @param {Tree} shown */
  constructor(shown) {
    const { profile, filters } = shown;
    /** @type {Profile} */
    this.profile = profile;
    const changes = { foldsLibraries: false, showsTypes: false, keepsSites: true };
    this.tree = new Tree(profile, { ...filters, ...changes });
    /** A diff has no lines, and a large page not all of them. */
    this.isByLine = !!profile.lines && !profile.about.isDiff;
    /** @type {Spot[]} */
    this.spots = [];
    /** @type {Map<number, number>} */
    this.numbers = new Map();
    this.numberOf(0, 0, 0);
    this.ofNode = this.groupNodes();
    this.isEverOwned = this.findOwnedFrames();
    this.losesLines = this.findPartialFrames();
  }

  /**
   * @param {number} frame
   * @param {number} site
   * @param {number} callee counts only without a line
   */
  numberOf(frame, site, callee) {
    const { frames, sites } = this.profile;
    if (!this.isByLine) site = callee = 0;
    else if (sites[site]?.line) callee = 0;
    else site = 0;
    const key = (site ? frames.length + site : callee) * frames.length + frame;
    if (!this.numbers.has(key))
      this.numbers.set(key, this.spots.push({ frame, site, callee, amount: 0, before: 0 }) - 1);
    return /** @type {number} */ (this.numbers.get(key));
  }

  groupNodes() {
    const { size, frames, sites } = this.tree;
    const { owners, entries } = findOwners(this.tree);
    const ofNode = new Int32Array(size);
    for (let node = 1; node < size; node++) {
      const entry = entries[node];
      ofNode[node] = this.numberOf(frames[owners[node]], sites[entry], frames[entry]);
    }
    return ofNode;
  }

  /** Costs by line are not kept by stack, so they split only a function that owns all its cost. */
  findOwnedFrames() {
    const { size, frames, parents, targets } = this.tree;
    const { entries } = findOwners(this.tree);
    const isKept = new Uint8Array(size);
    for (const node of targets) if (node > 0) isKept[node] = 1;
    const isOwned = new Uint8Array(this.profile.frames.length);
    for (let node = size - 1; node > 0; node--) {
      isKept[parents[node]] |= isKept[node];
      if (isKept[node] && entries[node]) isOwned[frames[node]] = 1;
    }
    return isOwned;
  }

  /** Nor can they split a frame that loses some of its cost to the filters. */
  findPartialFrames() {
    const { profile, tree } = this;
    const splitColumns = profile.metrics.flatMap(({ column }) => (column.byLine ? column : []));
    const isPartial = new Uint8Array(profile.frames.length);
    for (let node = 1; node < profile.otherNode; node++)
      if (!tree.isShown(node) && splitColumns.some((column) => column.self[node]))
        isPartial[profile.nodeLooks[node]] = 1;
    return isPartial;
  }

  /**
   * Triples of a function, a site and its own cost there. A hidden frame's cost is on the line that
   * calls it.
   * @param {Column} column
   */
  *lineCosts({ self, byLine }) {
    const { profile, tree, losesLines } = this;
    if (!byLine || !profile.lines) return;
    for (let node = 1; node < profile.otherNode; node++)
      if (!tree.isShown(node) && tree.targets[node] > 0)
        yield [tree.frames[tree.targets[node]], tree.recordedSites[node], self[node]];
    const { rows } = profile.lines;
    for (let row = 0; row < byLine.length; row++)
      if (!losesLines[rows[2 * row]])
        yield [profile.frames[rows[2 * row]].function, rows[2 * row + 1], byLine[row]];
  }

  /**
   * @param {Column} column
   * @returns {number[]} by spot
   */
  costs(column) {
    const costs = this.spots.map(() => 0);
    this.tree.self(column).forEach((value, node) => (costs[this.ofNode[node]] += value));
    for (const [frame, site, cost] of this.lineCosts(column)) {
      const lineless = this.numberOf(frame, 0, 0);
      const moved = this.isEverOwned[frame] ? 0 : Math.min(cost, costs[lineless] ?? 0);
      if (!moved) continue;
      const spot = this.numberOf(frame, site, 0);
      costs[lineless] -= moved;
      costs[spot] = (costs[spot] ?? 0) + moved;
    }
    return costs;
  }

  /** @param {Metric} metric */
  rank({ column, before }) {
    const [costs, earlier] = [this.costs(column), before ? this.costs(before) : []];
    const size = (/** @type {Spot} */ spot) => Math.abs(spot.amount - spot.before);
    return this.spots
      .map((spot, id) => ({ ...spot, amount: costs[id] ?? 0, before: earlier[id] ?? 0 }))
      .filter((spot) => spot.frame && size(spot))
      .sort((a, b) => size(b) - size(a));
  }

  /**
   * The library function that has more than half of a spot's cost, or 0.
   * @param {Column} column
   * @param {Spot} spot
   * @param {boolean} isWholeFunction
   */
  mainCallee(column, { frame, site, callee, amount }, isWholeFunction) {
    if (!site && !isWholeFunction) return callee;
    const { size, frames, sites } = this.tree;
    const { owners, entries } = findOwners(this.tree);
    const self = this.tree.self(column);
    const sums = new Float64Array(this.profile.frames.length);
    for (let node = 1; node < size; node++) {
      const entry = entries[node];
      if (entry && frames[owners[node]] === frame && (!site || sites[entry] === site))
        sums[frames[entry]] += self[node];
    }
    return Math.max(
      0,
      sums.findIndex((sum) => sum > amount / 2),
    );
  }
}

/** @type {WeakMap<Tree, SpotFinder>} */
const knownFinders = new WeakMap();

/**
 * An inlined name such as operator() says little without the function that it is in.
 * @param {Tree} tree
 * @param {Column} column
 * @param {number} frame
 */
function findHost(tree, column, frame) {
  const totals = tree.total(column);
  let node = 0;
  for (let each = 1; each < tree.size; each++)
    if (tree.frames[each] === frame && totals[each] > (node && totals[node])) node = each;
  for (; node; node = tree.parents[node]) {
    const { isInlined, closeness } = tree.profile.frames[tree.looks[node]];
    if (!isInlined && closeness >= tree.profile.frames[frame].closeness) break;
  }
  return tree.frames[node];
}

/**
 * The dearest lines, or in a diff the functions that changed most.
 * @param {Tree} tree
 * @param {Metric} metric
 * @param {number} count at most 10
 * @returns {HotSpot[]}
 */
export function findHotSpots(tree, metric, count) {
  const { profile, filters } = tree;
  const { column, before } = metric;
  const finder = knownFinders.get(tree) ?? new SpotFinder(tree);
  knownFinders.set(tree, finder);
  const isGiven =
    metric.index >= 0 &&
    !filters.collapsesRecursion &&
    filters.foldsInterpreter === (profile.hasPlumbing && !before) &&
    keepsEverything({ ...finder.tree.filters, foldsInterpreter: false });
  const spots = isGiven
    ? profile.hotSpots.filter((spot) => spot.metric === metric.index)
    : finder.rank(metric);
  const isWholeFunction = !!before || (!isGiven && !finder.isByLine);
  return spots.slice(0, count).map((spot) => {
    const { frame, site, amount } = spot;
    const { place, isInlined } = profile.frames[frame];
    const isUnsplit = !site && !spot.callee && !!column.byLine && finder.isEverOwned[frame] > 0;
    const isAtStart = isWholeFunction || isUnsplit || (column.countsEntries && !spot.callee);
    const callee = before ? 0 : finder.mainCallee(column, spot, isWholeFunction);
    return {
      frame,
      amount,
      before: spot.before,
      host: isInlined
        ? findHost(tree, before ?? column, frame) || findHost(tree, column, frame)
        : 0,
      callee: filters.foldsLibraries && site ? 0 : callee,
      place: profile.sites[site] ?? (isAtStart ? place : place && { ...place, line: 0 }),
      isExact: isGiven || (!profile.mergedStacks && !column.unlisted),
      isWholeFunction: isWholeFunction || isUnsplit,
      hasLostLines: !site && !callee && !!column.byLine && finder.losesLines[frame] > 0,
    };
  });
}
