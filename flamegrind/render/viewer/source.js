// The source view: the chosen frame's file, with each line's cost over the whole run.
import { listingTable } from "./assembly.js";
import { callSites } from "./details.js";
import { barStyle, button, byId, element, fill } from "./elements.js";
import { findHotSpots } from "./hot_spots.js";
import { grouped, percent } from "./numbers.js";
import { reuse } from "./scene.js";

/** @import {Controller} from "./controller.js" */
/** @import {SourceFile} from "./data.js" */
/** @import {Metric, Place} from "./profile.js" */
/** @import {Scene} from "./scene.js" */

const LINES_EACH_SIDE = 1000;

/**
 * The chosen function, or for library code the nearest call to it that has source.
 * @param {Scene} scene
 * @returns {Place | undefined}
 */
function placeToShow(scene) {
  const { profile, state, frame, tree, metric } = scene;
  const hasText = (/** @type {Place | null | undefined} */ place) =>
    !!place && !!profile.sources.get(place.file)?.lines.length;
  const [, line, file] = /^(\d+):(.*)$/.exec(state.line) ?? [];
  if (file) return { file, line: Number(line) };
  const own = frame ? profile.frames[frame].place : findHotSpots(tree, metric, 1)[0]?.place;
  if (own && (hasText(own) || !profile.frames[frame].isLibrary)) return own;
  const path = scene.box && !scene.isBottomUp ? scene.box.path.reverse() : [];
  const called = path.find((box) => box.parent && hasText(profile.frames[box.parent.frame].place));
  return (called && callSites(scene, called).find(hasText)) ?? own ?? undefined;
}

/**
 * @param {SourceFile} source
 * @param {Metric} metric
 * @param {number} target
 */
function sourceTable(source, metric, target) {
  const triples = source.costs[metric.index] ?? [];
  const whole = metric.column.self.reduce((sum, value) => sum + value, 0);
  const costs = new Map();
  for (let i = 0; i < triples.length; i += 3) costs.set(triples[i], triples.slice(i + 1, i + 3));
  const near = source.lines.filter(
    ([line]) => !target || Math.abs(line - target) <= LINES_EACH_SIDE,
  );
  near.length = Math.min(near.length, 2 * LINES_EACH_SIDE + 1);
  if (costs.has(0)) near.unshift([0, "(no line)"]);
  const rows = near.map(([line, text], i) => {
    const [self, total] = costs.get(line) ?? [0, 0];
    const afterGap = i > 0 && near[i - 1][0] < line - 1 ? ".after-gap" : "";
    return element(
      `tr${afterGap}${line === target ? ".target" : ""}`,
      { style: barStyle(total, whole), "data-line": line },
      [self, total].map((value) => element("td", {}, value && grouped(value, metric.decimals))),
      element("td.share", {}, total && percent(total, whole)),
      element("td.muted", {}, line),
      element("td.code", {}, element("code", {}, text)),
    );
  });
  const headings = ["Self", "With callees", "%", "Line", ""].map((text) =>
    element("th", { scope: "col" }, text),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, headings)),
    element("tbody", {}, rows),
  );
}

/**
 * Those of the chosen function or, if it is inlined there, of the one that holds it. A compiler can
 * make several copies of one function.
 * @param {Scene} scene
 */
function listingsToShow({ profile, frame, box, isBottomUp, tree, metric }) {
  const path = box && !isBottomUp ? box.path.map((step) => step.look).reverse() : [];
  const candidates = [...path, frame || (findHotSpots(tree, metric, 1)[0]?.frame ?? 0)];
  const holder = candidates.map((id) => profile.frames[id]).find(({ isInlined }) => !isInlined);
  return profile.listings.filter(
    ({ name, object, file }) =>
      name === holder?.name && object === holder.object && file === (holder.place?.file ?? ""),
  );
}

/** @param {Controller} controller */
export function showSource(controller) {
  const { scene, profile, state } = controller;
  const pane = byId("source");
  pane.hidden = !state.source || !profile.hasSourceView;
  // Lines have costs only for whole metrics, not for a point of the timeline or a stretch.
  const metric = profile.metric(scene.metric.name) ?? scene.metric;
  const when = scene.stretch ? ", in the whole run" : metric === scene.metric ? "" : ", at the end";
  const place = pane.hidden ? undefined : placeToShow(scene);
  const listings = pane.hidden ? [] : listingsToShow(scene);
  const [listing] = listings;
  const hasText = !!place && !!profile.sources.get(place.file)?.lines.length;
  const shown = state.instructions || !hasText ? listing : undefined;
  reuse("source", [place?.file, place?.line, metric, when, listing, shown], () => {
    const source = place && profile.sources.get(place.file);
    const problem = source ? source.problem : place ? "is not in this page" : "";
    const caveat = profile.facts.has("partial-lines")
      ? "; the filters leave some self costs out"
      : "";
    const lines = element(
      "div.lines",
      { tabindex: 0 },
      shown
        ? listings.map((each) => listingTable(each, profile.sources))
        : source?.lines.length && sourceTable(source, metric, place?.line ?? 0),
    );
    const heading = element(
      "header",
      {},
      element(
        "code",
        { title: place?.file },
        element("bdi", {}, shown?.name ?? place?.file ?? "This frame has no line information."),
      ),
      !shown && problem && element("span.problem", {}, problem),
      element(
        "span.muted",
        {},
        shown
          ? "times run, over all stacks, in the whole run"
          : `${metric.name}, in ${metric.unit}, over all stacks${when}${caveat}`,
      ),
      listing &&
        hasText &&
        element("div.segments", {}, [
          button(
            "",
            { "aria-pressed": !!shown, "data-key": "instructions" },
            () => controller.change({ instructions: !shown }),
            "Instructions",
          ),
        ]),
      button(
        ".icon",
        { "aria-label": "Close the source view", "data-key": "close source" },
        () => controller.toggle("source"),
        "×",
      ),
    );
    fill(pane, heading, lines);
    const target = lines.querySelector(".target");
    if (target instanceof HTMLElement) lines.scrollTop = target.offsetTop - lines.clientHeight / 3;
  });
  // In a narrow window the pane can be far from the link that opens it.
  reuse("source in view", [pane.hidden, controller.sourceRequests], () => {
    if (!pane.hidden) pane.scrollIntoView({ block: "nearest" });
  });
}
