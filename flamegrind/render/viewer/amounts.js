// Puts a metric's sums into words and tables, for one profile or for a diff.
import { element } from "./elements.js";
import { grouped, percent, relativeChange } from "./numbers.js";
import { exactly } from "./profile.js";

/** @import {Box} from "./boxes.js" */
/** @import {Metric, Profile, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

/**
 * @param {Metric} metric
 * @param {Reading} read
 */
export function exactText(metric, read, column = metric.column) {
  return grouped(exactly(column, read), metric.decimals);
}

/**
 * The exact change in a diff, with its sign.
 * @param {Metric} metric
 * @param {Reading} read
 */
export function changeText(metric, read) {
  const change = exactly(metric.column, read) - exactly(metric.before ?? metric.column, read);
  return (change > 0n ? "+" : "") + grouped(change, metric.decimals);
}

/**
 * What a metric counts, for a heading: "instructions", or "leaked (bytes)" where the unit alone
 * would fit other metrics too.
 * @param {Profile} profile
 * @param {Metric} metric
 */
export function unitTitle({ graphMetrics }, metric) {
  const { name, unit, index } = metric;
  if (metric.column.stretch) return `${unit} then`;
  if (index < 0) return `${unit} live then`;
  if (name.endsWith(unit)) return name;
  const isShared = graphMetrics.some((other) => other !== metric && other.unit === unit);
  return isShared || (metric.flags.includes("heap") && name !== unit) ? `${name} (${unit})` : unit;
}

/**
 * Beside one moment's bytes, a heading must say that its figures are not that moment's.
 * @param {Scene} scene
 * @param {string} heading
 */
export const wholeRunHeading = (scene, heading) =>
  scene.isMoment ? `${heading}, in the whole run` : heading;

/**
 * A metric as a share of what it is a part of, or "" if there is none of that.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Reading} read
 */
export function rateText({ metrics }, { column, rateOf }, read) {
  const whole = rateOf.reduce((sum, index) => sum + read(metrics[index].column), 0);
  return whole ? percent(read(column), whole) : "";
}

/**
 * In a diff, code that has no cost in any metric on one side is "new" or "removed".
 * @param {Profile} profile
 * @param {Reading} total
 */
export function statusOf({ about, graphMetrics }, total) {
  if (!about.isDiff) return "";
  const wasThere = graphMetrics.some(({ before }) => before && total(before));
  const isThere = graphMetrics.some(({ column }) => total(column));
  return wasThere === isThere ? "" : isThere ? "new" : "removed";
}

/**
 * @param {number} before
 * @param {number} after
 */
export const changeClass = (before, after) =>
  after > before ? ".more" : after < before ? ".less" : "";

/**
 * @param {string[]} headings
 * @param {(string | Node)[][]} rows each starts with its own heading
 */
function amountTable(headings, rows) {
  const head = element(
    "tr",
    {},
    headings.map((text) => element("th", { scope: "col" }, text)),
  );
  const body = rows.map(([heading, ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, heading),
      cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element("table.amounts", {}, element("thead", {}, head), element("tbody", {}, body));
}

/**
 * A table of named sums: their exact values and shares, or in a diff their changes.
 * @param {Scene} scene
 * @param {[string, Reading][]} sums
 * @param {boolean} [isInZoom] whether to add the share of the zoomed box
 */
export function describeSums(scene, sums, isInZoom = false) {
  const { metric, zoomed } = scene;
  const { column, before } = metric;
  const title = unitTitle(scene.profile, metric);
  if (before) {
    const reads = sums.map(([, read]) => read);
    const status = statusOf(scene.profile, reads[0]);
    const marked = (/** @type {Reading} */ read, /** @type {string} */ text) =>
      element(`span${changeClass(read(before), read(column))}`, {}, text);
    return amountTable(
      [title, ...sums.map(([name]) => name)],
      [
        ["Before", ...reads.map((read) => exactText(metric, read, before))],
        ["After", ...reads.map((read) => exactText(metric, read))],
        ["Change", ...reads.map((read) => marked(read, changeText(metric, read)))],
        [
          "Relative",
          ...reads.map((read) =>
            marked(read, status || relativeChange(read(before), read(column))),
          ),
        ],
      ],
    );
  }
  const wholes = [scene.whole(column), ...(isInZoom ? [zoomed.total(column)] : [])];
  return amountTable(
    [
      "",
      column.unlisted ? `${title}, at least` : title,
      ...["of all", "of zoom"].slice(0, wholes.length),
    ],
    sums.map(([name, read]) => [
      name,
      exactText(metric, read),
      ...wholes.map((whole) => percent(read(column), whole)),
    ]),
  );
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
export function describeBox(scene, box) {
  /** @type {[string, Reading][]} */
  const sums = [
    ["Total", (column) => box.total(column)],
    ["Self", (column) => box.self(column)],
  ];
  // Bottom-up, a box holds part of its first ancestor's own cost, or of the focused one's total.
  const name = box.depth > 1 ? "This way" : box.depth && !scene.state.focus ? "Self" : "Total";
  const isInZoom = scene.zoomed.depth > 0 && box.path.includes(scene.zoomed);
  return describeSums(scene, scene.isBottomUp ? [[name, sums[0][1]]] : sums, isInZoom);
}
