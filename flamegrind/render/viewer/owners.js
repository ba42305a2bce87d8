// Which frame of a stack answers for its cost, as in query/owner.h.

/** @import {Column} from "./profile.js" */
/** @import {Tree} from "./tree.js" */

/** @type {WeakMap<Tree, {owners: Int32Array, entries: Int32Array}>} */
const knownOwners = new WeakMap();

/**
 * For each node: the innermost of the closest nodes on its stack, and the node that this one calls
 * on the way, or 0. The boxes that stand for many stacks, such as [narrow], have no owner.
 * @param {Tree} tree
 */
export function findOwners(tree) {
  const known = knownOwners.get(tree);
  if (known) return known;
  const { size, parents, frames, profile } = tree;
  const closeness = profile.frames.map((frame) => frame.closeness);
  const [owners, entries] = [new Int32Array(size), new Int32Array(size)];
  for (let node = 1; node < size; node++) {
    const [parent, frame] = [parents[node], frames[node]];
    if (frame === profile.narrowFrame || frame === profile.otherFrame) continue;
    if (closeness[frame] >= closeness[frames[owners[parent]]]) {
      owners[node] = node;
    } else {
      owners[node] = owners[parent];
      entries[node] = entries[parent] || node;
    }
  }
  knownOwners.set(tree, { owners, entries });
  return { owners, entries };
}

/**
 * By node: its own cost, with that of the nodes that it owns.
 * @param {Tree} tree
 * @param {Column} column
 */
export function ownedCosts(tree, column) {
  return tree.remember(column, "owned", () => {
    const { owners } = findOwners(tree);
    const costs = new Float64Array(tree.size);
    tree.self(column).forEach((value, node) => (costs[owners[node]] += value));
    costs[0] = 0;
    return costs;
  });
}
