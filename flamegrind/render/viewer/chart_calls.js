// Reads the chart's steps: as calls in order of time, and as the costs of a stretch of it.

/** @import {Lane} from "./data.js" */
/** @import {Metric, Profile} from "./profile.js" */
/** @import {Tree} from "./tree.js" */

/**
 * @typedef {object} ChartCall
 * @property {number} start
 * @property {number} end
 * @property {number} depth
 * @property {number} node its stack in the tree
 * @property {number} look its frame, as it is drawn
 * @property {number} ran the instructions of its thread meanwhile
 */

/**
 * A thread's calls under the reader's filters, in order of their ends.
 * @param {Tree} tree
 * @param {Lane} lane
 * @param {Set<number>} leftOut nodes that get no row
 */
export function callsOfLane({ parents, looks, targets }, { steps }, leftOut) {
  /** @type {ChartCall[]} */
  const calls = [];
  /** @type {ChartCall[]} */
  const open = [];
  let [clock, ran, current] = [0, 0, 0];
  for (let i = 0; i < steps.length; i += 3) {
    clock += steps[i];
    const next = Math.max(targets[steps[i + 1]], 0);
    const entered = [];
    for (let target = next; target !== current; ) {
      if (current > target) {
        const call = leftOut.has(current) ? undefined : open.pop();
        if (call) calls.push({ ...call, end: clock, ran: ran - call.ran });
        current = parents[current];
      } else {
        if (!leftOut.has(target)) entered.push(target);
        target = parents[target];
      }
    }
    for (const node of entered.reverse())
      open.push({ start: clock, end: clock, depth: open.length, node, look: looks[node], ran });
    current = next;
    ran += steps[i + 2];
  }
  return calls;
}

/**
 * The clock at a lane's end, and the instructions that its thread ran.
 * @param {Lane} lane
 */
export function laneTotals({ steps }) {
  const [end, , ran] = [0, 1, 2].map((field) =>
    steps.reduce((sum, value, i) => (i % 3 === field ? sum + value : sum), 0),
  );
  return { end, ran };
}

/**
 * The instructions of all threads between two times, as a metric. A step that is cut gives its
 * share, which is exact unless other threads ran during it.
 * @param {Profile} profile
 * @param {number[]} stretch
 * @returns {Metric}
 */
export function stretchMetric({ chart, size }, [from, to]) {
  const self = new Float64Array(size);
  let isApportioned = false;
  for (const { steps } of chart?.lanes ?? []) {
    for (let i = 0, start = steps[0]; i + 3 < steps.length; i += 3, start += steps[i]) {
      const [node, ran, length] = [steps[i + 1], steps[i + 2], steps[i + 3]];
      const inside = Math.min(to, start + length) - Math.max(from, start);
      if (inside <= 0 || !node) continue;
      self[node] += Math.round(ran * (inside / length));
      isApportioned ||= inside < length && ran > 0 && ran < length;
    }
  }
  const description = "Instructions executed in the chosen stretch of the run";
  const definition = { name: "cpu", unit: "instructions", description, decimals: 0, flags: [] };
  const column = { self, stretch: { shortest: chart?.shortest ?? 1, isApportioned } };
  return { ...definition, rateOf: [], rateWords: "", index: -1, column };
}
