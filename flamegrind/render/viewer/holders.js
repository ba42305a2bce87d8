// Who holds the heap over time: the program's functions, each with the library code that it calls.
import { findOwners } from "./owners.js";

/** @import {Tree} from "./tree.js" */

/** @typedef {{frame: number, bytes: number[], most: number}} Holder */

/** @type {WeakMap<Tree, {holders: Holder[], sums: number[]}>} */
const knownHolders = new WeakMap();

/**
 * The bytes that each function holds at each point, the greatest holders first, and the bytes of
 * all stacks that the points list and the filters keep.
 * @param {Tree} tree
 */
export function findHolders(tree) {
  const known = knownHolders.get(tree);
  if (known) return known;
  const { profile, targets, frames } = tree;
  const { owners } = findOwners(tree);
  /** @type {Map<number, number[]>} */
  const byFrame = new Map();
  const sums = profile.timeline.map((_, point) => {
    const holdings = profile.holdingsAt(point);
    let sum = 0;
    for (let i = 0; i < holdings.length; i += 2) {
      if (targets[holdings[i]] < 0) continue;
      const frame = frames[owners[targets[holdings[i]]]];
      const bytes = byFrame.get(frame) ?? profile.timeline.map(() => 0);
      byFrame.set(frame, bytes);
      bytes[point] += holdings[i + 1];
      sum += holdings[i + 1];
    }
    return sum;
  });
  byFrame.delete(0);
  const holders = [...byFrame]
    .map(([frame, bytes]) => ({ frame, bytes, most: bytes.reduce((a, b) => Math.max(a, b)) }))
    .sort((a, b) => b.most - a.most);
  knownHolders.set(tree, { holders, sums });
  return { holders, sums };
}

/**
 * Whether the bytes rise in each quarter of the run, and by more than the older blocks that were
 * freed, which they may only have replaced.
 * @param {Tree} tree
 * @param {number} frame
 */
export function keepsGrowing(tree, frame) {
  const { timeline } = tree.profile;
  const bytes = findHolders(tree).holders.find((holder) => holder.frame === frame)?.bytes;
  if (!bytes) return false;
  const end = timeline[timeline.length - 1].instructions;
  const levels = [1, 2, 3, 4].map(
    (quarter) => bytes[timeline.filter((point) => point.instructions <= (end * quarter) / 4).length - 1],
  );
  if (levels[3] <= 1.1 * Number(tree.profile.facts.get("older-freed") ?? 0)) return false;
  return levels.every((level, i) => level > 1.1 * (levels[i - 1] ?? 0));
}
