// Says what the top problems are: one sentence above the graph, and a list in the overview.
import { changeClass, statusOf, unitTitle } from "./amounts.js";
import { barStyle, button, byId, element, fill, frameName, placeLink } from "./elements.js";
import { keepsGrowing } from "./holders.js";
import { findHotSpots } from "./hot_spots.js";
import { brief, briefWithUnit, grouped, percent, relativeChange } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {HotSpot} from "./hot_spots.js" */
/** @import {Metric} from "./profile.js" */

/** The metrics of the overview, with a heading, a verb and how many hot spots to list. */
const FINDINGS = new Map([
  ["time", { heading: "Most time (estimated)", verb: "takes about", count: 3 }],
  ["cpu", { heading: "Most instructions", verb: "runs", count: 3 }],
  ["alloc", { heading: "Most bytes allocated", verb: "allocates", count: 2 }],
  ["live", { heading: "Still held at the end", verb: "holds", count: 1 }],
  ["leaked", { heading: "Leaked", verb: "leaks", count: 2 }],
  ["peak", { heading: "Held at the peak", verb: "holds", count: 1 }],
  ["ll-misses", { heading: "Most last-level misses (simulated)", verb: "causes", count: 1 }],
  ["mispredicts", { heading: "Most mispredicts (simulated)", verb: "causes", count: 1 }],
  ["untouched", { heading: "Most bytes never touched", verb: "never touches", count: 1 }],
  ["false-sharing", { heading: "False sharing (candidates, not timed)", verb: "makes", count: 1 }],
  ["wait", { heading: "Longest in system calls", verb: "waits", count: 1 }],
]);

/** What shows a metric. One of the timeline is shown already. */
const changesFor = (/** @type {Metric} */ metric) =>
  metric.index < 0 ? {} : { metric: metric.name, point: 0, stretch: "" };

/**
 * @param {Controller} controller
 * @param {Metric} metric
 * @param {HotSpot} spot
 */
function whereIn(controller, metric, { frame, callee, place, isWholeFunction, hasLostLines }) {
  const { profile, scene } = controller;
  const isGrowing = metric === profile.metric("live") && keepsGrowing(scene.tree, frame);
  const parts = [
    callee > 0 && ["mostly in ", frameName(profile.frames[callee]), " "],
    place && [
      isWholeFunction ? "on all its lines, from " : "at ",
      placeLink(controller, place, changesFor(metric)),
    ],
    hasLostLines && place && ", as lines are not recorded by stack",
    isGrowing && [place || callee ? "; it " : "It ", element("b", {}, "grows all through the run")],
  ];
  return parts.flatMap((part) => part || []);
}

/**
 * @param {Controller} controller
 * @param {HotSpot} spot
 */
function changeOfSpot({ profile, scene }, { frame, before, amount }) {
  const status = statusOf(profile, (column) => scene.tree.frameTotal(column)[frame]);
  return status || relativeChange(before, amount);
}

/**
 * @param {Controller} controller
 * @param {Metric} metric
 * @param {HotSpot} spot
 */
function sentenceFor(controller, metric, spot) {
  const { amount, before } = spot;
  if (metric.before) {
    const verb = amount > before ? "rose by" : "fell by";
    const relative = ` (${changeOfSpot(controller, spot)})`;
    const change = briefWithUnit(Math.abs(amount - before), metric);
    return [`${verb} `, element(`b${changeClass(before, amount)}`, {}, change, relative)];
  }
  const verb = FINDINGS.get(metric.name)?.verb ?? "accounts for";
  const isTold = FINDINGS.has(metric.name) && metric.name !== "false-sharing";
  const isPlain = isTold || metric.name === metric.unit;
  const share = percent(amount, controller.scene.whole(metric.column));
  const where = whereIn(controller, metric, spot);
  return [
    `${verb} ${spot.isExact ? "" : "at least "}`,
    element(
      "b",
      {},
      briefWithUnit(amount, metric),
      ` (${share}${isPlain ? "" : ` of ${metric.name}`})`,
    ),
    where.length > 0 && (spot.callee ? ", " : " "),
    ...where,
  ];
}

/**
 * It stands in for the top problem, since a stretch would blame its short calls on their callers.
 * @param {{shortest: number, isApportioned: boolean}} stretch
 */
function describeStretch({ shortest, isApportioned }) {
  return [
    element("span.tag", {}, "Stretch"),
    shortest > 1 ? ` Calls of under ${grouped(shortest)} instructions and inlined` : " Inlined",
    " code count as their callers' own.",
    isApportioned && element("span.muted", {}, " The calls at its edges are shared out by estimate."),
  ];
}

/** @param {Controller} controller */
export function showHeadline(controller) {
  const { tree, metric, profile } = controller.scene;
  if (metric.column.stretch) {
    byId("headline").hidden = false;
    fill(byId("headline"), describeStretch(metric.column.stretch));
    return;
  }
  const [spot] = reuse("headline", [tree, metric], () => findHotSpots(tree, metric, 1));
  byId("headline").hidden = !spot;
  if (!spot) return;
  const reveal = () => controller.reveal(spot.frame);
  const isSpread = !metric.before && spot.amount < controller.scene.whole(metric.column) / 20;
  const title = `A ${metric.before ? "function" : "line"}'s own cost, with that of the library code that it calls`;
  fill(
    byId("headline"),
    element("span.tag", { title }, metric.before ? "Biggest change" : "Top problem"),
    " ",
    button(".link", { "data-key": "headline" }, reveal, frameName(profile.frames[spot.frame])),
    spot.host > 0 && [" in ", frameName(profile.frames[spot.host])],
    " ",
    sentenceFor(controller, metric, spot),
    isSpread &&
      element("span.muted", {}, ". The cost is spread thin: look for wide boxes instead."),
  );
}

/**
 * @param {Controller} controller
 * @param {Metric} metric
 * @param {HotSpot} spot
 */
function findingItem(controller, metric, spot) {
  const { amount, before, frame } = spot;
  const whole = Math.max(
    ...[metric.column, metric.before ?? metric.column].map((column) =>
      controller.scene.whole(column),
    ),
  );
  const size = brief(Math.abs(amount - before), metric);
  const figures = metric.before
    ? [`${amount > before ? "+" : "−"}${size}`, changeOfSpot(controller, spot)]
    : [spot.isExact ? size : `≥ ${size}`, percent(amount, whole)];
  const where = metric.before ? [] : whereIn(controller, metric, spot);
  if (spot.host)
    where.unshift(
      "inlined in ",
      frameName(controller.profile.frames[spot.host]),
      where.length ? ", " : "",
    );
  const row = button(
    ".row",
    {
      style: barStyle(Math.abs(amount - before), whole),
      title: `${grouped(amount, metric.decimals)} ${metric.unit}`,
    },
    () => controller.reveal(frame, changesFor(metric)),
    frameName(controller.profile.frames[frame]),
    figures.map((figure) =>
      element(`span.figure${metric.before ? changeClass(before, amount) : ""}`, {}, figure),
    ),
  );
  return element("li", {}, row, where.length > 0 && element("p.muted", {}, where));
}

/**
 * A section for each metric that tells of a kind of problem, and for the one that is shown.
 * @param {Controller} controller
 */
export function listFindings(controller) {
  const { tree, profile, metric: shown, stretch } = controller.scene;
  const known = [...FINDINGS.keys()].flatMap((name) => profile.metric(name) ?? []);
  const metrics = [...new Set(stretch ? known : [shown, ...known])];
  return metrics.map((metric) => {
    const finding = metric.index < 0 ? undefined : FINDINGS.get(metric.name);
    const count = known.length > 1 ? (finding?.count ?? 3) + Number(!!metric.before) : 10;
    const spots = findHotSpots(tree, metric, count);
    const heading = metric.before
      ? `Changes in ${metric.name}`
      : (finding?.heading ?? `Most ${unitTitle(profile, metric)}`);
    const items = spots.map((spot) => findingItem(controller, metric, spot));
    return (
      spots.length > 0 &&
      element(
        "section",
        { "data-metric": metric.name },
        element("h3", {}, heading, stretch && ", in the whole run"),
        element("ul.rows", {}, items),
      )
    );
  });
}
