// What colour a box has, and the legend that says why.
import { byId, element, fill, swatch } from "./elements.js";
import { percent } from "./numbers.js";
import { causeColors, causeLegend, timeCauses } from "./time_causes.js";

/** @import {Box} from "./boxes.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

/** The upper ends of the steps, in events per 1,000 instructions. One more step lies beyond. */
const RATE_LIMITS = [0.1, 1, 3, 10, 30, 100];
const RATE_COLORS = [
  ["#eceef1", "#fdf0c2", "#fcdc85", "#fbbd55", "#f7953e", "#f06d45", "#e5506b"],
  ["#2f333a", "#3f3a55", "#5a3670", "#7d2f75", "#a02c62", "#bb3a3a", "#b85c00"],
];

/**
 * The metrics that can be shown per instruction.
 * @param {Profile} profile
 */
export function rateMetrics(profile) {
  if (!profile.metric("cpu") || profile.about.isDiff) return [];
  return profile.metrics.filter(({ unit }) => unit === "misses" || unit === "mispredicts");
}

/**
 * Events per 1,000 instructions in a box, or null if the colours show something else.
 * @param {Scene} scene
 * @returns {((box: Box) => number) | null}
 */
export function rateOf({ profile, state }) {
  const events = rateMetrics(profile).find((metric) => metric.name === state.color);
  const cpu = profile.metric("cpu");
  if (!events || !cpu) return null;
  return (box) => (1000 * box.total(events.column)) / (box.total(cpu.column) || Infinity);
}

/**
 * @param {Scene} scene
 * @returns {(box: Box) => string}
 */
export function boxColors(scene) {
  const theme = Number(scene.isDark);
  const { column, before } = scene.metric;
  const { frames, about } = scene.profile;
  const causes = scene.state.color === "time" ? timeCauses(scene.profile) : [];
  if (causes.length) return (box) => causeColors(causes, (part) => box.total(part))[theme];
  const rate = rateOf(scene);
  if (rate)
    return (box) => RATE_COLORS[theme][RATE_LIMITS.filter((limit) => rate(box) >= limit).length];
  if (!before) return (box) => frames[box.nodes.length > 1 ? 0 : box.look].colors[theme];
  const steps = about.changeColors.length >> 1;
  return (box) => {
    // As fg_colors_change_step does for the SVG.
    const change = box.total(column) - box.total(before);
    const share = Math.abs(change) / (Math.max(box.total(column), box.total(before)) || 1);
    return about.changeColors[steps + Math.sign(change) * Math.round(Math.sqrt(share) * steps)][
      theme
    ];
  };
}

/**
 * @param {Node} mark
 * @param {string} wording
 * @param {string} [note]
 */
const legendItem = (mark, wording, note) =>
  element("li", {}, mark, wording, note && element("span.muted", {}, ` ${note}`));

/** @param {Scene} scene */
function categoryLegend(scene) {
  const { profile, drawnTree: tree, metric } = scene;
  const [self, totals] = [tree.frameSelf(metric.column), tree.frameTotal(metric.column)];
  const present = profile.frames.map((frame, id) => ({ frame, id })).filter(({ id }) => totals[id]);
  const used = profile.about.categories.flatMap((category) => {
    const members = present.filter(({ frame }) => frame.category === category);
    const cost = members.reduce((sum, { id }) => sum + self[id], 0);
    return members.length && !profile.about.hasPalette ? [{ category, cost }] : [];
  });
  // Shares say nothing where all self cost is of one kind, as it is on the heap. In a stretch they
  // would count short calls as their callers'.
  const hasShares =
    !metric.flags.includes("heap") && !scene.stretch && used.filter(({ cost }) => cost).length > 1;
  const items = used.map(({ category, cost }) =>
    legendItem(
      swatch(category.colors[Number(scene.isDark)]),
      category.title,
      hasShares ? percent(cost, scene.whole(metric.column)) : "",
    ),
  );
  const hasInlined =
    !tree.filters.mergesInlined && present.some(({ frame }) => frame.isAlsoInlined);
  return [
    ...items,
    hasInlined &&
      element("li", {}, element("i", {}, "Inlined"), element("span.muted", {}, " is fainter")),
  ];
}

/** @param {Scene} scene */
function changeLegend({ profile, isDark }) {
  const colors = profile.about.changeColors.map((pair) => pair[Number(isDark)]);
  const ramp = element("span.swatch.ramp", {
    style: `background: linear-gradient(90deg, ${colors})`,
  });
  return [
    element("li", {}, "Less ", ramp, "More"),
    element(
      "li",
      {},
      element("span.swatch.hatched", { style: `background-color: ${colors[0]}` }),
      "Removed",
    ),
    element(
      "li",
      {},
      element("span.swatch.outlined", { style: `background: ${colors.at(-1)}` }),
      element("b", {}, "+ New"),
    ),
  ];
}

/** @param {Scene} scene */
function rateLegend({ state, isDark, isMoment }) {
  const texts = [`< ${RATE_LIMITS[0]}`, ...RATE_LIMITS.map((limit) => `≥ ${limit}`)];
  return [
    element("li", {}, `Simulated ${state.color} per 1,000 instructions${isMoment ? ", in the whole run" : ""}`),
    ...RATE_COLORS[Number(isDark)].map((color, step) => legendItem(swatch(color), texts[step])),
  ];
}

/** @param {Scene} scene */
export function showLegend(scene) {
  const legend = scene.metric.before ? changeLegend : rateOf(scene) ? rateLegend : categoryLegend;
  const showsCauses = scene.state.color === "time" && timeCauses(scene.profile).length > 0;
  fill(byId("legend"), (showsCauses ? causeLegend : legend)(scene));
}
