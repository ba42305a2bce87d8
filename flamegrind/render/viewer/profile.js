// The profile as the rest of the page sees it: frames, recorded stacks and columns of values.
import { expandSeries } from "./data.js";

/** @import {Listing} from "./assembly.js" */
/** @import {About, MetricDefinition, SourceFile, Stacks} from "./data.js" */
/** @import {PackedColumn, PackedFrame} from "./data.js" */

/** @typedef {{file: string, line: number}} Place */

/**
 * @typedef {object} Column
 * @property {Float64Array} self by recorded node
 * @property {Float64Array} [frameSelf] by frame: exact, even though stacks were merged
 * @property {Float64Array} [frameTotal]
 * @property {Float64Array} [byLine] by row of the profile's lines
 * @property {number} [unlisted] at a point of the timeline, the bytes of stacks too small to list
 * @property {{shortest: number, isApportioned: boolean}} [stretch] if it is of a part of the chart
 * @property {Column} [high] halves whose sums are exact when the column's own are not
 * @property {Column} [low]
 * @property {boolean} [countsEntries] a hidden frame's values are dropped, not passed on
 * @property {boolean} [isHeap]
 * @property {{of: Column[], by: (a: number, b: number) => number}} [derived] in place of `self`
 */

/** @typedef {MetricDefinition & {index: number, column: Column, before?: Column}} Metric */

/** @typedef {(column: Column) => number} Reading takes one sum from whichever column it is given */

/**
 * @param {Column} column
 * @param {Reading} read
 */
export function exactly(column, read) {
  if (!column.high || !column.low) return BigInt(read(column));
  return (BigInt(read(column.high)) << 32n) + BigInt(read(column.low));
}

/** How close code is to the reader, as in query/owner.h. */
export const CLOSENESS = { none: 0, runtime: 1, library: 2, own: 3 };

export class Frame {
  /**
   * @param {PackedFrame} row
   * @param {Stacks} stacks
   * @param {About} about
   */
  constructor(row, stacks, about) {
    const [names, kind, category, closeness, object, file, line, colors] = row;
    /** The frame that stands for it in all sums: for an inlined one, where it is called. */
    this.function = row[8];
    this.suffix = row[9];
    this.aliases = row[10];
    this.typedNames = row[11];
    this.isPlumbing = Boolean(row[12]);
    this.isNative = !["script", "thread", "label"].includes(kind);
    this.names = names;
    this.name = names[0];
    this.kind = kind;
    this.category = about.categories[category];
    this.object = stacks.objects[object - 1] ?? "";
    /** @type {Place | null} */
    this.place = file ? { file: stacks.files[file - 1], line } : null;
    this.colors = colors;
    this.isInlined = kind === "inlined";
    this.isAlsoInlined = false;
    this.isSynthetic = this.category.name === "synthetic";
    this.closeness = closeness;
    /** Whether it serves the code that the profile is about. */
    this.isLibrary = false;
  }

  /** The name for a sentence or a list: with its scope, but no signature or template arguments. */
  get shortName() {
    const isPlain = (/** @type {string} */ name) =>
      name.length <= 48 && !/[<(]/.test(name.replace(/operator\W+/, ""));
    return this.names.find(isPlain) ?? this.names[this.names.length - 1];
  }
}

export class Profile {
  /**
   * @param {About} about
   * @param {Stacks} stacks
   * @param {SourceFile[]} sources
   * @param {Listing[]} listings
   */
  constructor(about, stacks, sources, listings) {
    this.about = about;
    this.facts = new Map(about.facts);
    this.timeline = stacks.timeline;
    this.chart = stacks.chart;
    this.listings = listings;
    this.sources = new Map(sources.map((source) => [source.path, source]));
    this.hasSourceView = sources.length + listings.length > 0;
    this.mergedStacks = stacks.mergedStacks;
    this.frames = stacks.frames.map((row) => new Frame(row, stacks, about));
    // In an installed program nothing is the reader's own, and the program itself takes that place.
    const highest = this.frames.reduce((most, { closeness }) => Math.max(most, closeness), 0);
    for (const frame of this.frames)
      frame.isLibrary = !frame.isSynthetic && frame.closeness < highest;
    for (const frame of this.frames)
      if (frame.isInlined) this.frames[frame.function].isAlsoInlined = true;
    this.hasScripts = this.frames.some((frame) => frame.kind === "script");
    this.hasPlumbing = this.frames.some((frame) => frame.isPlumbing);
    this.hotSpots = stacks.hotSpots;
    this.lines = stacks.lines;
    /** Whether the command line has left stacks out, which the timeline's totals still count. */
    this.lacksStacks = /--(include|exclude|focus)=/.test(this.facts.get("filters") ?? "");
    this.narrowFrame = stacks.mergedStacks ? stacks.narrowFrame : -1;
    /** @type {(Place | null)[]} */
    this.sites = [null];
    for (let i = 0; i < stacks.sites.length; i += 2)
      this.sites.push({ file: stacks.files[stacks.sites[i] - 1], line: stacks.sites[i + 1] });

    // After the recorded nodes come one for the bytes that the timeline does not attribute, one for the
    // type of each heap stack, and, if stacks were merged,
    // a [narrow] with each function's part of them as a child.
    this.otherNode = stacks.nodeCount;
    const types = expandSeries(stacks.nodeTypes, new Int32Array(stacks.nodeCount));
    this.firstResidue = types.reduce((next, type) => next + Number(type > 0), this.otherNode + 1);
    this.size = this.firstResidue + (stacks.mergedStacks ? stacks.frames.length : 0);
    this.parents = expandSeries(stacks.parentDistances, new Int32Array(this.size));
    /** By node: the frame as it is drawn, inlined or not. `nodeFrames` has its function's. */
    this.nodeLooks = expandSeries(stacks.nodeFrames, new Int32Array(this.size));
    this.nodeSites = expandSeries(stacks.nodeSites, new Int32Array(this.size));
    for (let node = 1; node < stacks.nodeCount; node++)
      this.parents[node] = node - this.parents[node];
    const [, ...likeRoot] = stacks.frames[0];
    this.otherFrame = this.frames.length;
    this.frames.push(new Frame([["[other stacks]"], ...likeRoot], stacks, about));
    this.nodeLooks[this.otherNode] = this.frames[this.otherFrame].function = this.otherFrame;
    for (const name of stacks.types) {
      const frame = new Frame([[name], ...likeRoot], stacks, about);
      this.frames.push(Object.assign(frame, { kind: "type", function: this.frames.length }));
    }
    /** By recorded node: the one for its type, which takes its heap values when it is shown. */
    this.typeNodes = new Int32Array(this.size);
    for (let node = 1, next = this.otherNode + 1; node < stacks.nodeCount; node++) {
      if (!types[node]) continue;
      this.parents[next] = node;
      this.nodeLooks[next] = this.otherFrame + types[node];
      if (this.nodeLooks[node] !== this.narrowFrame) this.typeNodes[node] = next;
      next++;
    }
    for (let node = this.firstResidue; node < this.size; node++) {
      this.parents[node] = node > this.firstResidue ? this.firstResidue : 0;
      this.nodeLooks[node] = node - this.firstResidue || this.narrowFrame;
    }
    this.nodeFrames = this.nodeLooks.map((look) => this.frames[look].function);

    /** @type {Metric[]} */
    this.metrics = about.metrics.map((definition, index) => {
      const [column, before] = [index, index + about.metrics.length].map(
        (at) => stacks.columns[at] && this.unpack(stacks.columns[at], definition.name === "calls"),
      );
      for (const part of [column, column.high, column.low])
        if (part) part.isHeap = definition.flags.includes("heap");
      const { rows = [], costs = [] } = stacks.lines ?? {};
      if (costs[index]?.length)
        column.byLine = expandSeries(costs[index], new Float64Array(rows.length / 2));
      return { ...definition, index, column, before };
    });
    this.graphMetrics = this.metrics.filter(
      (metric) => !metric.flags.includes("detail") || metric.name === about.firstMetric,
    );
  }

  /**
   * @param {PackedColumn} packed
   * @param {boolean} countsEntries
   * @returns {Column}
   */
  unpack(packed, countsEntries) {
    const byFrame = (/** @type {number[] | undefined} */ series) =>
      series && expandSeries(series, new Float64Array(this.frames.length));
    const self = expandSeries(packed.self, new Float64Array(this.size));
    const frameSelf = byFrame(packed.frameSelf);
    if (frameSelf) this.findResidue(self, frameSelf);
    const [high, low] = [packed.high, packed.low].map(
      (half) => half && this.unpack(half, countsEntries),
    );
    return { self, frameSelf, frameTotal: byFrame(packed.frameTotal), high, low, countsEntries };
  }

  /**
   * Works out how much of the merged stacks' cost is each function's own.
   * @param {Float64Array} self
   * @param {Float64Array} frameSelf
   */
  findResidue(self, frameSelf) {
    const residue = self.subarray(this.firstResidue);
    residue.set(frameSelf.subarray(0, residue.length));
    for (let node = 1; node < this.otherNode; node++) residue[this.nodeFrames[node]] -= self[node];
    const merged = frameSelf[this.narrowFrame] - residue[this.narrowFrame];
    residue[this.narrowFrame] = 0;
    residue[0] = merged - residue.reduce((sum, value) => sum + value, 0);
    frameSelf[this.narrowFrame] = residue[0];
  }

  /** @param {string} name */
  metric(name) {
    return this.metrics.find((metric) => metric.name === name);
  }

  /**
   * The metric that has every stack of a point of the timeline, if there is one.
   * @param {number} index
   */
  metricAt(index) {
    if (this.timeline[index].isPeak) return this.metric("peak");
    return index === this.timeline.length - 1 ? this.metric("live") : undefined;
  }

  /**
   * Pairs of node and bytes.
   * @param {number} index of the timeline
   */
  holdingsAt(index) {
    const self = this.metricAt(index)?.column.self.subarray(0, this.otherNode);
    if (!self) return this.timeline[index].holdings;
    /** @type {number[]} */
    const holdings = [];
    self.forEach((bytes, node) => bytes && holdings.push(node, bytes));
    return holdings;
  }

  /**
   * The bytes of the stacks that a point is not exact for, since they were too small to record.
   * @param {number} index
   */
  unlistedAt(index) {
    const { holdings, live } = this.timeline[index];
    const listed = holdings.reduce((sum, value, i) => sum + (i % 2) * value, 0);
    return this.metricAt(index) ? 0 : Math.max(0, live - listed);
  }

  /**
   * What was live at a point of the timeline, as a metric.
   * @param {number} index
   * @returns {Metric}
   */
  liveAt(index) {
    const whole = this.metricAt(index);
    if (whole) return whole;
    const [{ holdings }, unlisted] = [this.timeline[index], this.unlistedAt(index)];
    const self = new Float64Array(this.size);
    for (let i = 0; i < holdings.length; i += 2) self[holdings[i]] += holdings[i + 1];
    self[this.otherNode] = this.lacksStacks ? 0 : unlisted;
    const description = "Bytes live at the chosen point of the run";
    const definition = { name: "live", unit: "bytes", description, decimals: 0, flags: ["heap"] };
    const column = { self, unlisted, isHeap: true };
    return { ...definition, rateOf: [], rateWords: "", index: -1, column };
  }
}
