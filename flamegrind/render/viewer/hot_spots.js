// Finds what to fix first: the program's functions, each charged with the library code it calls.

/** @import {Column, Metric, Place} from "./profile.js" */
/** @import {Tree} from "./tree.js" */

/**
 * @typedef {object} HotSpot
 * @property {number} frame
 * @property {number} amount
 * @property {number} before in a diff
 * @property {number} host for inlined code, the function of the program that has most of it, or 0
 * @property {number} callee the library function that has most of the amount, or 0
 * @property {Place | null} place of the call to that, or else of the function
 */

/** @type {WeakMap<Tree, {owners: Int32Array, entries: Int32Array}>} */
const knownOwners = new WeakMap();

/**
 * For each recorded node: the frame to charge, and the node by which that entered a library, or 0.
 * As in the text reports, the frame is the innermost of those that stand highest.
 * @param {Tree} tree
 */
export function findOwners(tree) {
  const known = knownOwners.get(tree);
  if (known) return known;
  const { size, parents, nodeFrames, frames } = tree.profile;
  const standings = frames.map((frame) => frame.standing);
  const [owners, entries] = [new Int32Array(size), new Int32Array(size)];
  for (let node = 1; node < size; node++) {
    const [parent, frame] = [parents[node], nodeFrames[node]];
    if (standings[frame] >= standings[owners[parent]] && tree.isShown(node)) {
      owners[node] = frame;
    } else {
      owners[node] = owners[parent];
      entries[node] = entries[parent] || node;
    }
  }
  knownOwners.set(tree, { owners, entries });
  return { owners, entries };
}

/**
 * @param {Tree} tree
 * @param {Column} column
 */
function ownCosts(tree, column) {
  const { profile, targets } = tree;
  const { owners } = findOwners(tree);
  const costs = new Float64Array(profile.frames.length);
  for (let node = 1; node < profile.otherNode; node++)
    if (targets[node] >= 0 && profile.nodeFrames[node] !== profile.narrowFrame)
      costs[owners[node]] += column.self[node];
  for (let node = profile.firstResidue + 1; tree.hasExactFrames && node < profile.size; node++)
    if (!profile.frames[profile.nodeFrames[node]].isLibrary)
      costs[profile.nodeFrames[node]] += column.self[node];
  costs[0] = 0;
  return costs;
}

/**
 * Adds the line that has most of a function's cost, if one has, and its dearest call.
 * @param {Tree} tree
 * @param {Column} column
 * @param {HotSpot} spot
 */
function explainSpot(tree, column, spot) {
  const { nodeFrames, nodeSites, sites, otherNode } = tree.profile;
  const { owners, entries } = findOwners(tree);
  /** @type {Map<number, Map<number, number>>} */
  const bySite = new Map();
  for (let node = 1; node < otherNode; node++) {
    const entry = entries[node];
    if (!entry || owners[node] !== spot.frame || tree.targets[node] < 0) continue;
    const callees = bySite.get(nodeSites[entry]) ?? new Map();
    callees.set(nodeFrames[entry], (callees.get(nodeFrames[entry]) ?? 0) + column.self[node]);
    bySite.set(nodeSites[entry], callees);
  }
  for (const [site, callees] of bySite) {
    const ranked = [...callees].sort((a, b) => b[1] - a[1]);
    if (ranked.reduce((sum, [, cost]) => sum + cost, 0) <= spot.amount / 2) continue;
    const callee = ranked[0][1] > spot.amount / 2 ? ranked[0][0] : 0;
    return { ...spot, callee, place: sites[site] ?? spot.place };
  }
  return spot;
}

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
    const { isInlined, standing } = tree.profile.frames[tree.frames[node]];
    if (!isInlined && standing >= tree.profile.frames[frame].standing) break;
  }
  return tree.frames[node];
}

/**
 * The dearest functions, or in a diff those that changed most.
 * @param {Tree} tree
 * @param {Metric} metric
 * @param {number} count
 * @returns {HotSpot[]}
 */
export function findHotSpots(tree, { column, before }, count) {
  const costs = tree.remember(column, "own", () => ownCosts(tree, column));
  const earlier = before && tree.remember(before, "own", () => ownCosts(tree, before));
  const weights = costs.map((cost, frame) => Math.abs(cost - (earlier?.[frame] ?? 0)));
  return [...weights.keys()]
    .filter((frame) => weights[frame])
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, count)
    .map((frame) => {
      const { place, isInlined } = tree.profile.frames[frame];
      const spot = {
        frame,
        amount: costs[frame],
        before: earlier?.[frame] ?? 0,
        host: 0,
        callee: 0,
        place,
      };
      if (isInlined)
        spot.host = findHost(tree, before ?? column, frame) || findHost(tree, column, frame);
      return before ? spot : explainSpot(tree, column, spot);
    });
}

/**
 * The bytes that each function holds at each point of the timeline, the greatest holders first.
 * @param {Tree} tree
 */
export function findHolders(tree) {
  const { timeline } = tree.profile;
  const { owners } = findOwners(tree);
  /** @type {Map<number, number[]>} */
  const byFrame = new Map();
  timeline.forEach(({ holdings }, point) => {
    for (let i = 0; i < holdings.length; i += 2) {
      const frame = tree.targets[holdings[i]] < 0 ? 0 : owners[holdings[i]];
      if (!frame) continue;
      const bytes = byFrame.get(frame) ?? timeline.map(() => 0);
      bytes[point] += holdings[i + 1];
      byFrame.set(frame, bytes);
    }
  });
  return [...byFrame]
    .map(([frame, bytes]) => ({ frame, bytes, most: bytes.reduce((a, b) => Math.max(a, b)) }))
    .sort((a, b) => b.most - a.most);
}

/**
 * Whether the bytes rise in each quarter of the run.
 * @param {Tree} tree
 * @param {number} frame
 */
export function keepsGrowing(tree, frame) {
  const { timeline } = tree.profile;
  const bytes = findHolders(tree).find((holder) => holder.frame === frame)?.bytes;
  if (!bytes) return false;
  const end = timeline[timeline.length - 1].instructions;
  const levels = [1, 2, 3, 4].map(
    (quarter) => bytes[timeline.findIndex((point) => point.instructions >= (end * quarter) / 4)],
  );
  return levels.every((level, i) => level > 1.1 * (levels[i - 1] ?? 0));
}
