// Why a box is slow: the parts of its estimated time, as a colouring and in the detail panel.
import { element, section, swatch, termList } from "./elements.js";
import { percent } from "./numbers.js";

/** @import {Profile, Reading} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

const TIME_CAUSES = [
  { name: "time-computing", title: "Computing", colors: ["#f6c177", "#8a5a14"] },
  { name: "time-memory", title: "Waiting for memory", colors: ["#8fbcf2", "#2459a3"] },
  { name: "time-mispredicts", title: "Mispredictions", colors: ["#ec9ccb", "#96306f"] },
  { name: "time-kernel", title: "Kernel", colors: ["#86d3bd", "#1b6e5b"] },
];

/**
 * None unless the time model was on.
 * @param {Profile} profile
 */
export const timeCauses = (profile) =>
  TIME_CAUSES.flatMap((cause) => {
    const metric = profile.metric(cause.name);
    return metric && !metric.before ? [{ ...cause, column: metric.column }] : [];
  });

/**
 * The colour of the largest part.
 * @param {ReturnType<typeof timeCauses>} causes
 * @param {Reading} read
 */
export const causeColors = (causes, read) =>
  causes.reduce((most, next) => (read(next.column) > read(most.column) ? next : most)).colors;

/** @param {Scene} scene */
export const causeLegend = ({ profile, isDark, isMoment }) => [
  element("li", {}, `Most of the estimated time, callees included${isMoment ? ", in the whole run" : ""}`),
  ...timeCauses(profile).map(({ title, colors }) =>
    element("li", {}, swatch(colors[Number(isDark)]), title),
  ),
];

/**
 * @param {Profile} profile
 * @param {Reading} read
 * @param {string} heading
 */
export function causesSection(profile, read, heading) {
  const causes = timeCauses(profile);
  const whole = causes.reduce((sum, { column }) => sum + read(column), 0);
  const terms = termList(causes.map(({ title, column }) => [title, percent(read(column), whole)]));
  return whole > 0 && section("time-causes", heading, terms);
}
