// What a search matches: frames, their exact cost, and the boxes to step through.
import { CallerBox } from "./boxes.js";
import { nameMatcher } from "./labels.js";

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
      if (child.frames.some((frame) => isMarked[frame])) found.push(child);
      else if (child.total(width) > least && leadsToMark(child)) pending.push(child);
    }
  }
  return found.sort((a, b) => b.total(width) - a.total(width));
}

export class Search {
  /**
   * @param {string} query
   * @param {Tree} tree top-down
   * @param {Box} root
   * @param {Column} width
   */
  constructor(query, tree, root, width) {
    const matches = nameMatcher(query);
    this.tree = tree;
    /** @type {Map<Column, number>} */
    this.totals = new Map();
    this.isMatch = tree.profile.frames.map((frame, id) => id > 0 && matches(frame.names));
    this.leadsToMatch = root.leadsTo(this.isMatch);
    this.boxes = findBoxes(root, this.isMatch, width);
    this.matched = this.isMatch.flatMap((isMatch, id) => (isMatch ? [id] : []));
    // Merged stacks may hide matches, except that one function's total is known anyway.
    this.isExact = !tree.profile.mergedStacks || (tree.hasExactFrames && this.matched.length <= 1);
  }

  /** @param {Box} box */
  matches(box) {
    return box.frames.some((frame) => this.isMatch[frame]);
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
    const [inTree] = tree.totalOnce(column, (node) => (isMatch[tree.frames[node]] ? 0 : -1));
    if (!tree.profile.mergedStacks) return inTree;
    const byFrame = tree.frameTotal(column);
    const known = this.matched.reduce((most, id) => Math.max(most, byFrame[id]), 0);
    return this.isExact && column.frameTotal ? known : Math.max(inTree, known);
  }
}
