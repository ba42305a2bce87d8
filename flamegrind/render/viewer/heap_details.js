// The detail panel's sections on the heap: churn, the sizes asked for, and the classes of leak.
import { exactText } from "./amounts.js";
import { barStyle, element } from "./elements.js";
import { briefWithUnit, grouped, percent } from "./numbers.js";

/** @import {Metric, Profile, Reading} from "./profile.js" */

const LEAK_CLASSES = new Map([
  ["definitely-lost", "Definitely lost"],
  ["indirectly-lost", "Indirectly lost"],
  ["possibly-lost", "Possibly lost"],
  ["still-reachable", "Still reachable"],
]);

/**
 * A list of terms and their values. Rows without a value are left out.
 * @param {[string, string | Node | Node[] | null | undefined | false][]} rows
 */
export function termList(rows) {
  const shown = rows.filter(([, value]) => value);
  const items = shown.flatMap(([term, value]) => [
    element("dt", {}, term),
    element("dd", {}, value),
  ]);
  return shown.length > 0 && element("dl", {}, items);
}

/**
 * @param {string} kind its class
 * @param {string} heading
 * @param {[string, Metric][]} parts
 * @param {Reading} read
 */
function breakdown(kind, heading, parts, read) {
  const whole = parts.reduce((sum, [, metric]) => sum + read(metric.column), 0);
  const items = parts.map(([label, metric]) => {
    const figures = [exactText(metric, read), percent(read(metric.column), whole, 1)];
    const attributes = { style: barStyle(read(metric.column), whole), title: metric.description };
    const cells = figures.map((figure) => element("span.figure", {}, figure));
    return element("li", {}, element("div.row", attributes, element("span", {}, label), cells));
  });
  return (
    whole > 0 &&
    element(`section.${kind}`, {}, element("h3", {}, heading), element("ul.rows", {}, items))
  );
}

/**
 * @param {Profile} profile
 * @param {Reading} read
 */
function churn(profile, read) {
  const [allocs, alloc, lifetime, temporary, reallocs] = [
    "allocs",
    "alloc",
    "lifetime",
    "temporary",
    "reallocs",
  ].map((name) => profile.metric(name));
  const count = allocs ? read(allocs.column) : 0;
  if (!count) return false;
  const withShare = (/** @type {Metric} */ metric) =>
    `${exactText(metric, read)} (${percent(read(metric.column), count, 1)})`;
  const terms = termList([
    ["Allocations", grouped(count)],
    ["Mean size", alloc && briefWithUnit(read(alloc.column) / count, alloc)],
    ["Mean lifetime", lifetime && briefWithUnit(read(lifetime.column) / count, lifetime)],
    ["Temporary", temporary && withShare(temporary)],
    ["Reallocations", reallocs && withShare(reallocs)],
  ]);
  return element("section.churn", {}, element("h3", {}, "Heap churn"), terms);
}

/**
 * @param {Profile} profile
 * @param {Reading} read
 */
export function heapSections(profile, read) {
  const sizes = profile.metrics.filter((metric) => metric.name.startsWith("allocs-"));
  const used = sizes.map((metric) => read(metric.column) > 0);
  const range = sizes.slice(used.indexOf(true), used.lastIndexOf(true) + 1);
  const leaks = profile.metrics.filter((metric) => LEAK_CLASSES.has(metric.name));
  return [
    churn(profile, read),
    breakdown(
      "sizes",
      "Allocations by size",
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
