// The detail panel's sections on the heap: churn, the sizes asked for, and the classes of leak.
import { exactText, wholeRunHeading } from "./amounts.js";
import { barStyle, element, termList } from "./elements.js";
import { briefWithUnit, grouped, percent } from "./numbers.js";

/** @import {Metric, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

const LEAK_CLASSES = new Map([
  ["definitely-lost", "Definitely lost"],
  ["indirectly-lost", "Indirectly lost"],
  ["possibly-lost", "Possibly lost"],
  ["still-reachable", "Still reachable"],
]);

/**
 * @param {string} kind its class
 * @param {string} heading
 * @param {[string, Metric][]} parts
 * @param {Reading} read
 */
function breakdown(kind, heading, parts, read) {
  const whole = parts.reduce((sum, [, metric]) => sum + read(metric.column), 0);
  const items = parts.map(([wording, metric]) => {
    const figures = [exactText(metric, read), percent(read(metric.column), whole)];
    const attributes = { style: barStyle(read(metric.column), whole), title: metric.description };
    const cells = figures.map((figure) => element("span.figure", {}, figure));
    return element("li", {}, element("div.row", attributes, element("span", {}, wording), cells));
  });
  return (
    whole > 0 &&
    element(`section.${kind}`, {}, element("h3", {}, heading), element("ul.rows", {}, items))
  );
}

/**
 * @param {Scene} scene
 * @param {Reading} read
 */
function churn(scene, read) {
  const [allocs, alloc, lifetime, temporary, reallocs] = [
    "allocs",
    "alloc",
    "lifetime",
    "temporary",
    "reallocs",
  ].map((name) => scene.profile.metric(name));
  const count = allocs ? read(allocs.column) : 0;
  if (!count) return false;
  const withShare = (/** @type {Metric} */ metric) =>
    `${exactText(metric, read)} (${percent(read(metric.column), count)})`;
  const terms = termList([
    ["Allocations", grouped(count)],
    ["Mean size", alloc && briefWithUnit(read(alloc.column) / count, alloc)],
    ["Mean lifetime", lifetime && briefWithUnit(read(lifetime.column) / count, lifetime)],
    ["Temporary", temporary && withShare(temporary)],
    ["Reallocations", reallocs && withShare(reallocs)],
  ]);
  const heading = wholeRunHeading(scene, "Heap churn");
  return element("section.churn", {}, element("h3", {}, heading), terms);
}

/**
 * @param {Scene} scene
 * @param {Reading} read
 */
export function heapSections(scene, read) {
  const { profile } = scene;
  const sizes = profile.metrics.filter((metric) => metric.name.startsWith("allocs-"));
  const used = sizes.map((metric) => read(metric.column) > 0);
  const range = sizes.slice(used.indexOf(true), used.lastIndexOf(true) + 1);
  const leaks = profile.metrics.filter((metric) => LEAK_CLASSES.has(metric.name));
  return [
    churn(scene, read),
    breakdown(
      "sizes",
      wholeRunHeading(scene, "Allocations by size"),
      range.map((metric) => [metric.description, metric]),
      read,
    ),
    breakdown(
      "leaks",
      "Bytes live at the end",
      leaks.map((metric) => [LEAK_CLASSES.get(metric.name) ?? "", metric]),
      read,
    ),
  ];
}
