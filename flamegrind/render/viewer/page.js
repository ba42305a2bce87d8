// Starts the page: reads its data and connects its parts.
import { exactText } from "./amounts.js";
import { FlameChart } from "./chart.js";
import { showLegend } from "./coloring.js";
import { Controller } from "./controller.js";
import { readData } from "./data.js";
import { showDetails } from "./details.js";
import { byId, fill } from "./elements.js";
import { showHeadline } from "./findings.js";
import { Graph } from "./graph.js";
import { showHeader, startHeader } from "./header.js";
import { startKeys } from "./keys.js";
import { Profile } from "./profile.js";
import { prefersDark, reuse } from "./scene.js";
import { showSource } from "./source.js";
import { FunctionTable } from "./table.js";
import { Timeline, chosenPoint } from "./timeline.js";
import { showToolbar } from "./toolbar.js";

/** @import {Scene} from "./scene.js" */

/**
 * Tells a screen reader what is chosen, since the canvas cannot.
 * @param {Scene} scene
 */
function announce({ box, metric, profile }) {
  const amount = box && exactText(metric, (column) => box.total(column));
  fill(
    byId("announcement"),
    box && `${profile.frames[box.frame].shortName}, ${amount} ${metric.unit}`,
  );
}

async function startPage() {
  const [about, stacks, sources, listings] = await Promise.all(
    ["about", "stacks", "sources", "listings"].map(readData),
  );
  const controller = new Controller(new Profile(about, stacks, sources, listings));
  const graph = new Graph(controller);
  const table = new FunctionTable(controller);
  const [large, small] = ["timeline", "small-timeline"].map((id) => new Timeline(controller, id));
  const chart = stacks.chart && new FlameChart(controller, stacks.chart);
  startHeader(controller);
  startKeys(controller, table);
  // The graph comes last, because it takes the room that the others leave.
  controller.parts = [
    () => showHeader(controller),
    () => showHeadline(controller),
    () => showToolbar(controller),
    () => showDetails(controller),
    (scene) => large.show(chosenPoint(scene) >= 0),
    (scene) => small.show(chosenPoint(scene) < 0),
    (scene) => chart?.show(scene),
    () => showSource(controller),
    (scene) =>
      reuse("legend", [scene.drawnTree, scene.metric, scene.state.color, scene.isDark], () =>
        showLegend(scene),
      ),
    (scene) => table.show(scene),
    (scene) => graph.show(scene),
    announce,
  ];
  prefersDark.addEventListener("change", () => controller.show());
  byId("loading").hidden = true;
  byId("page").hidden = false;
  controller.show();
}

startPage().catch((error) => {
  byId("loading").hidden = false;
  fill(
    byId("loading"),
    `This page could not be shown: ${error}. It needs a browser from 2023 or later.`,
  );
  throw error;
});
