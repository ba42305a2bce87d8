// Makes boxes of the chart's steps: calls in order of time, and the flame graph of a part of it.

/** @import {ThemedColor} from "./data.js" */

/**
 * @typedef {object} ChartData
 * @property {number} shortest the least instructions in a call that is sure to be there
 * @property {{names: string[], colors: ThemedColor}[]} frames
 * @property {number[]} nodes pairs of parent and frame. A parent comes before its children.
 * @property {{name: string, steps: number[]}[]} lanes triples of the clock's advance since the last
 *   step, a node, and the instructions that the thread ran until the next
 * @property {number[]} heap pairs of clock and live bytes
 */

/** @typedef {{start: number, end: number, depth: number, frame: number, ran: number}} ChartBox */

/**
 * @param {ChartData} chart
 * @param {number[]} steps
 */
export function callsOfLane({ nodes }, steps) {
  /** @type {ChartBox[]} */
  const calls = [];
  /** @type {ChartBox[]} */
  const open = [];
  let [clock, ran, current] = [0, 0, 0];
  for (let i = 0; i < steps.length; i += 3) {
    clock += steps[i];
    const entered = [];
    for (let target = steps[i + 1]; target !== current; ) {
      if (current > target) {
        const call = /** @type {ChartBox} */ (open.pop());
        calls.push({ ...call, end: clock, ran: ran - call.ran });
        current = nodes[2 * current];
      } else {
        entered.push(nodes[2 * target + 1]);
        target = nodes[2 * target];
      }
    }
    for (const frame of entered.reverse())
      open.push({ start: clock, end: clock, depth: open.length, frame, ran });
    current = steps[i + 1];
    ran += steps[i + 2];
  }
  return calls;
}

/**
 * By node, the instructions between two times. A step that is cut gives its share.
 * @param {ChartData} chart
 * @param {number} from
 * @param {number} to
 */
function costsBetween({ nodes, lanes }, from, to) {
  const costs = new Float64Array(nodes.length / 2);
  for (const { steps } of lanes) {
    for (let i = 0, start = steps[0]; i + 3 < steps.length; i += 3, start += steps[i]) {
      const inside = Math.min(to, start + steps[i + 3]) - Math.max(from, start);
      if (inside > 0) costs[steps[i + 1]] += steps[i + 2] * (inside / steps[i + 3]);
    }
  }
  costs[0] = 0;
  return costs;
}

/**
 * The flame graph of all threads between two times. Its first box is the root.
 * @param {ChartData} chart
 * @param {number} from
 * @param {number} to
 */
export function graphBetween(chart, from, to) {
  const { nodes } = chart;
  const totals = costsBetween(chart, from, to);
  for (let node = totals.length - 1; node > 0; node--) totals[nodes[2 * node]] += totals[node];
  /** @typedef {ChartBox & {callees: Map<number, Merged>}} Merged */
  /** @type {Merged} */
  const root = { start: 0, end: totals[0], depth: 0, frame: 0, ran: totals[0], callees: new Map() };
  const merged = [root];
  for (let node = 1; node < totals.length; node++) {
    if (!totals[node]) continue;
    const [{ callees, depth }, frame] = [merged[nodes[2 * node]], nodes[2 * node + 1]];
    const empty = { start: 0, end: 0, depth: depth + 1, frame, ran: 0, callees: new Map() };
    merged[node] = callees.get(frame) ?? empty;
    merged[node].ran += totals[node];
    callees.set(frame, merged[node]);
  }
  const boxes = [root];
  for (const box of boxes) {
    let start = box.start;
    for (const callee of [...box.callees.values()].sort((a, b) => a.frame - b.frame)) {
      callee.start = start;
      callee.end = start += callee.ran;
      boxes.push(callee);
    }
  }
  return boxes;
}
