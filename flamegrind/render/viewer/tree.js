// The recorded stacks after the reader's filters, with equal stacks merged, and sums over them.

/** @import {Column, Profile} from "./profile.js" */

/**
 * Frames are given by number, and 0 means none.
 * @typedef {object} Filters
 * @property {number} thread keep only its stacks; MERGED_THREADS takes the thread frames out
 * @property {number} focus keep only its stacks, and start them at it
 * @property {number[]} hidden
 * @property {boolean} mergesInlined
 * @property {boolean} collapsesRecursion
 * @property {boolean} foldsLibraries
 * @property {boolean} [foldsInterpreter]
 * @property {boolean} [hidesNative] only a script's frames stay
 * @property {boolean} [showsTypes]
 * @property {boolean} [keepsSites] stacks that differ in a call's line stay apart
 * @property {boolean} [endsAtFocus] the focus ends its stacks instead, to show its callers
 * @property {boolean} [splitsNarrow] merged stacks keep their leaves instead of their callers
 */

export const MERGED_THREADS = -1;

/**
 * Whether every stack keeps every frame.
 * @param {Filters} filters
 */
export function keepsEverything(filters) {
  const { thread, focus, hidden, mergesInlined, foldsLibraries } = filters;
  if (filters.foldsInterpreter || filters.hidesNative || filters.showsTypes) return false;
  return !thread && !focus && !hidden.length && !mergesInlined && !foldsLibraries;
}

/** A hash table from a node, a frame and a site to the node that such a call leads to. */
class CallTable {
  /** @param {number} most */
  constructor(most) {
    this.mask = 2 ** Math.ceil(Math.log2(most * 2)) - 1;
    this.slots = new Int32Array(4 * (this.mask + 1));
  }

  /**
   * The position of the answer in `slots`. It is 0 until the caller sets it.
   * @param {number} node
   * @param {number} frame
   * @param {number} site
   */
  find(node, frame, site) {
    const { slots } = this;
    const mixed = Math.imul(node, 0x9e3779b1) ^ Math.imul(site, 0xc2b2ae35) ^ frame;
    const hash = Math.imul(mixed, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & this.mask; ; slot = (slot + 1) & this.mask) {
      const at = 4 * slot;
      const isOther = slots[at + 1] !== node || slots[at + 2] !== frame || slots[at + 3] !== site;
      if (slots[at] && isOther) continue;
      slots[at + 1] = node;
      slots[at + 2] = frame;
      slots[at + 3] = site;
      return at;
    }
  }
}

export class Tree {
  /**
   * @param {Profile} profile
   * @param {Filters} filters
   */
  constructor(profile, filters) {
    this.profile = profile;
    this.filters = filters;
    this.size = 1;
    this.parents = new Int32Array(profile.size);
    /** By node: its function's frame, the frame as it is drawn, and the site of its call. */
    this.frames = new Int32Array(profile.size);
    this.looks = new Int32Array(profile.size);
    this.sites = new Int32Array(profile.size);
    /** By recorded node: whether its frame stays, and the site in the nearest caller that does. */
    this.keepsFrame = new Uint8Array(profile.size);
    this.recordedSites = new Int32Array(profile.size);
    /** By node: the first recorded node that is this one, which names it in the URL. */
    this.origins = new Int32Array(profile.size);
    /** By recorded node: the node that it has become or merged into. */
    this.homes = new Int32Array(profile.size);
    /** The same, but -1 if its values are filtered out. */
    this.targets = this.addStacks();
    /** The nodes in depth-first order, each node's position there, and its subtree's size. */
    this.order = new Int32Array(this.size);
    this.positions = new Int32Array(this.size);
    this.sizes = new Int32Array(this.size).fill(1);
    this.putInOrder();
    /** @type {WeakMap<Column, Partial<Record<string, Float64Array>>>} */
    this.sums = new WeakMap();
  }

  addStacks() {
    const { profile, filters, homes, keepsFrame, recordedSites } = this;
    const { thread, focus, endsAtFocus, foldsLibraries } = filters;
    const [IN_THREAD, IN_FOCUS, UNDER_OWN] = [1, 2, 4];
    const wanted = (thread > 0 ? IN_THREAD : 0) | (focus ? IN_FOCUS : 0);
    const isHidden = profile.frames.map(
      (frame) =>
        filters.hidden.includes(frame.function) ||
        (filters.mergesInlined && frame.isInlined) ||
        (filters.foldsInterpreter && frame.isPlumbing) ||
        (filters.hidesNative && frame.isNative) ||
        (!filters.showsTypes && frame.kind === "type") ||
        (thread === MERGED_THREADS && frame.kind === "thread"),
    );
    const calls = new CallTable(profile.size);
    const states = new Uint8Array(profile.size);
    for (let node = 1; node < profile.size; node++) {
      const [parent, id] = [profile.parents[node], profile.nodeFrames[node]];
      const { isLibrary, isSynthetic } = profile.frames[id];
      const above = states[parent];
      const isLeftOut = isHidden[profile.nodeLooks[node]];
      let isShown = !isLeftOut && !(foldsLibraries && isLibrary && above & UNDER_OWN);
      if (focus && !(above & IN_FOCUS))
        isShown = id === focus ? !isLeftOut || !!endsAtFocus : isShown && !!endsAtFocus;
      else if (focus && endsAtFocus) isShown = false;
      states[node] = above | (id === thread ? IN_THREAD : 0) | (id === focus ? IN_FOCUS : 0);
      if (isShown && !isLibrary && !isSynthetic) states[node] |= UNDER_OWN;
      keepsFrame[node] = Number(isShown);
      recordedSites[node] = keepsFrame[parent] ? profile.nodeSites[node] : recordedSites[parent];
      homes[node] = isShown ? this.follow(calls, homes[parent], node) : homes[parent];
    }
    const targets = homes.slice();
    for (let node = 1; node < profile.size; node++) {
      const isResidue = node >= profile.firstResidue;
      const isUnused = filters.splitsNarrow
        ? !isResidue && profile.nodeFrames[node] === profile.narrowFrame
        : isResidue;
      if (isUnused || (states[node] & wanted) !== wanted) targets[node] = -1;
    }
    return targets;
  }

  /**
   * The node that a recorded node's frame is when `caller` calls it.
   * @param {CallTable} calls
   * @param {number} caller
   * @param {number} recorded
   */
  follow(calls, caller, recorded) {
    const [frame, look] = [this.profile.nodeFrames[recorded], this.profile.nodeLooks[recorded]];
    const site = this.filters.keepsSites ? this.recordedSites[recorded] : 0;
    const at = calls.find(caller, look, site);
    if (calls.slots[at]) return calls.slots[at];
    let node = this.filters.collapsesRecursion ? caller : 0;
    while (node && this.frames[node] !== frame) node = this.parents[node];
    if (!node) {
      node = this.size++;
      this.parents[node] = caller;
      this.frames[node] = frame;
      this.looks[node] = look;
      this.sites[node] = site;
      this.origins[node] = recorded;
    }
    calls.slots[at] = node;
    return node;
  }

  putInOrder() {
    const { parents, positions, sizes } = this;
    for (let node = this.size - 1; node > 0; node--) sizes[parents[node]] += sizes[node];
    const next = new Int32Array(this.size).fill(1);
    for (let node = 1; node < this.size; node++) {
      positions[node] = next[parents[node]];
      next[parents[node]] += sizes[node];
      next[node] = positions[node] + 1;
      this.order[positions[node]] = node;
    }
  }

  /**
   * Whether a recorded node passes the filters and still has a frame of its own.
   * @param {number} recorded
   */
  isShown(recorded) {
    return this.targets[recorded] >= 0 && this.keepsFrame[recorded] > 0;
  }

  /** @param {number} node */
  children(node) {
    const found = [];
    const end = this.positions[node] + this.sizes[node];
    for (let at = this.positions[node] + 1; at < end; at += this.sizes[this.order[at]])
      found.push(this.order[at]);
    return found;
  }

  /**
   * @param {Column} column
   * @param {string} kind
   * @param {() => Float64Array} compute
   */
  remember(column, kind, compute) {
    const known = this.sums.get(column) ?? {};
    this.sums.set(column, known);
    return (known[kind] ??= compute());
  }

  /**
   * @param {Column} column
   * @returns {Float64Array} by node
   */
  self(column) {
    return this.remember(column, "self", () => {
      if (column.derived) {
        const { of, by } = column.derived;
        const [first, second] = of.map((source) => this.self(source));
        return first.map((value, node) => by(value, second[node]));
      }
      const values = new Float64Array(this.size);
      for (let recorded = 0; recorded < this.profile.size; recorded++) {
        const isCounted = !column.countsEntries || this.isShown(recorded);
        const holder = (column.isHeap && this.profile.typeNodes[recorded]) || recorded;
        if (isCounted && this.targets[holder] >= 0)
          values[this.targets[holder]] += column.self[recorded];
      }
      return values;
    });
  }

  /** @param {Column} column */
  total(column) {
    return this.remember(column, "total", () => {
      const values = this.self(column).slice();
      for (let node = this.size - 1; node > 0; node--) values[this.parents[node]] += values[node];
      return values;
    });
  }

  /**
   * Sums the nodes' totals by key. A node under another with its key is not counted again.
   * @param {Column} column
   * @param {(node: number) => number} keyOf a frame's number, or -1 to leave the node out
   */
  totalOnce(column, keyOf) {
    const totals = this.total(column);
    const sums = new Float64Array(this.profile.frames.length);
    const countedUntil = new Int32Array(sums.length);
    for (let at = 1; at < this.size; at++) {
      const node = this.order[at];
      const key = totals[node] ? keyOf(node) : -1;
      if (key < 0 || at < countedUntil[key]) continue;
      sums[key] += totals[node];
      countedUntil[key] = at + this.sizes[node];
    }
    return sums;
  }

  /** Whether sums by frame are exact. They are lower bounds if filters meet merged stacks. */
  get hasExactFrames() {
    const { mergedStacks } = this.profile;
    return !mergedStacks || (keepsEverything(this.filters) && !this.filters.collapsesRecursion);
  }

  /** @param {Column} column */
  frameSelf(column) {
    if (column.frameSelf && this.hasExactFrames) return column.frameSelf;
    return this.remember(column, "frameSelf", () => {
      const sums = new Float64Array(this.profile.frames.length);
      this.self(column).forEach((value, node) => (sums[this.frames[node]] += value));
      return sums;
    });
  }

  /**
   * By frame: the total where it is called, without its inlined copies, which have no calls.
   * @param {Column} column
   */
  calledTotal(column) {
    const { frames, mergedStacks } = this.profile;
    return this.remember(column, "calledTotal", () => {
      const keyOf = (/** @type {number} */ node) =>
        frames[this.looks[node]].isInlined ? -1 : this.frames[node];
      const called = this.totalOnce(column, keyOf);
      // Merged stacks do not say which part of a function was inlined.
      return this.frameTotal(column).map((total, id) =>
        !frames[id].isAlsoInlined ? total : mergedStacks ? NaN : called[id],
      );
    });
  }

  /** @param {Column} column */
  frameTotal(column) {
    return this.remember(column, "frameTotal", () => {
      if (!column.frameTotal || !this.hasExactFrames)
        return this.totalOnce(column, (node) => this.frames[node]);
      const totals = column.frameTotal.slice();
      totals[this.profile.narrowFrame] = this.frameSelf(column)[this.profile.narrowFrame];
      return totals;
    });
  }
}
