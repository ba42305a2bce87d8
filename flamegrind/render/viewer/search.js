// What a search matches: frames, their exact cost, and the boxes to step through.
import { CallerBox } from "./boxes.js";
import { matchNames } from "./search_pattern.js";

/** @import {Box} from "./boxes.js" */
/** @import {Column} from "./profile.js" */
/** @import {Tree} from "./tree.js" */

/**
 * The outermost boxes with a marked frame, widest first.
 * @param {Box} root
 * @param {boolean[]} isMarked by frame
 * @param {Column} width
 */
export function findBoxes(root, isMarked, width) {
  const leadsToMark = root.leadsTo(isMarked);
  // Bottom-up, a frame near the root is at the far end of every stack, and those are too many.
  const least = root instanceof CallerBox ? root.total(width) / 2000 : 0;
  const found = [];
  for (let box, pending = [root]; (box = pending.pop());) {
    for (const child of box.children) {
      if (!child.total(width)) continue;
      if (child.looks.some((frame) => isMarked[frame])) found.push(child);
      else if (child.total(width) > least && leadsToMark(child)) pending.push(child);
    }
  }
  return found.sort((a, b) => b.total(width) - a.total(width));
}

export class Search {
  /**
   * @param {string} query
   * @param {Tree} tree top-down, with the stacks that the boxes show
   * @param {Box} root
   * @param {Column} width
   */
  constructor(query, tree, root, width) {
    const { frames } = tree.profile;
    const { matches, ignoresCase } = matchNames(query, frames.slice(1));
    const isNamed = frames.map(() => false);
    matches.forEach((match, i) => (isNamed[frames[i + 1].function] ||= match === "function"));
    this.ignoresCase = ignoresCase;
    this.tree = tree;
    /** @type {Map<Column, number>} */
    this.totals = new Map();
    this.isMatch = frames.map(
      (frame, id) => isNamed[frame.function] || matches[id - 1] === "frame",
    );
    this.leadsToMatch = root.leadsTo(this.isMatch);
    this.boxes = findBoxes(root, this.isMatch, width);
    this.matched = isNamed.flatMap((isMatch, id) => (isMatch ? [id] : []));
    // Merged stacks may hide matches, except that one function's total is known anyway.
    const isOne = this.matched.length === 1 && !matches.includes("frame");
    this.isExact = !tree.profile.mergedStacks || (tree.hasExactFrames && isOne);
  }

  /** @param {Box} box */
  matches(box) {
    return box.looks.some((frame) => this.isMatch[frame]);
  }

  /**
   * The cost of the stacks that have a match, each counted once.
   * @param {Column} column
   */
  total(column) {
    if (!this.totals.has(column)) this.totals.set(column, this.measure(column));
    return /** @type {number} */ (this.totals.get(column));
  }

  /** @param {Column} column */
  measure(column) {
    const { tree, isMatch } = this;
    const [inTree] = tree.totalOnce(column, (node) => (isMatch[tree.looks[node]] ? 0 : -1));
    if (!tree.profile.mergedStacks) return inTree;
    const byFrame = tree.frameTotal(column);
    const known = this.matched.reduce((most, id) => Math.max(most, byFrame[id]), 0);
    return this.isExact && column.frameTotal ? known : Math.max(inTree, known);
  }
}
