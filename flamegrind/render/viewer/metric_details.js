// The detail panel's sections on the other metrics: their amounts, and the simulated rates.
import { changeText, exactText, rateText, wholeRunHeading } from "./amounts.js";
import { barStyle, button, element, section, termList } from "./elements.js";
import { percent, rounded } from "./numbers.js";

/** @import {Controller} from "./controller.js" */
/** @import {Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

/**
 * @param {Controller} controller
 * @param {Reading} read
 */
export function metricsSection(controller, read) {
  const { scene, profile } = controller;
  const items = profile.graphMetrics.flatMap((metric) => {
    const { column, before = column, name, flags, unit } = metric;
    if (!read(column) && !read(before)) return [];
    const figures = metric.before
      ? [changeText(metric, read)]
      : [exactText(metric, read), percent(read(column), scene.whole(column))];
    const title = element("span", {}, name, flags.includes("estimate") && " (estimate)");
    const attributes = {
      style: barStyle(read(column), scene.whole(column)),
      title: unit,
      "data-key": `all ${name}`,
    };
    const cells = figures.map((text) => element("span.figure", {}, text));
    const row = button(".row", attributes, () => controller.setMetric(name), title, cells);
    return [element("li", {}, row)];
  });
  return (
    profile.graphMetrics.length > 1 &&
    section("all-metrics", wholeRunHeading(scene, "Every metric"), element("ul.rows", {}, items))
  );
}

/**
 * Misses and mispredicts as a share of what could have missed, and per instruction.
 * @param {Scene} scene
 * @param {Reading} read
 */
export function ratesSection(scene, read) {
  const { profile } = scene;
  const cpu = profile.metric("cpu");
  const instructions = cpu ? read(cpu.column) : 0;
  const metrics = profile.metrics.filter(
    ({ rateWords, flags, before }) => rateWords && !before && !flags.includes("heap"),
  );
  const terms = termList(
    metrics.map((metric) => {
      const share = rateText(profile, metric, read);
      const lines = [
        share && `${share} of ${metric.rateWords}`,
        instructions &&
          `${rounded((1000 * read(metric.column)) / instructions)} per 1,000 instructions`,
      ].flatMap((line) => (line ? element("div", {}, line) : []));
      return [metric.name, lines.length > 0 && lines];
    }),
  );
  const heading = element("h3", {}, wholeRunHeading(scene, "Simulated rates, callees included"));
  return terms && element("section.rates", {}, heading, terms);
}
