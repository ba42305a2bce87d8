// Usage: node trace_engine.mjs FILE
// Reads a trace with the engine of Chromium's own developer tools, and prints the calls of each
// thread as JSON: name, start, length and depth.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage({ offline: true });
await page.goto("devtools://devtools/bundled/devtools_app.html");
const threads = await page.evaluate(async (text) => {
    const { Handlers, TraceModel } = await import("devtools://devtools/bundled/models/trace/trace.js");
    const model = TraceModel.Model.createWithAllHandlers();
    await model.parse(JSON.parse(text).traceEvents);
    const parsed = model.parsedTrace();
    return Handlers.Threads.threadsInTrace(parsed.data ?? parsed).map(({ name, entries, entryToNode }) => [
        name,
        entries.map((entry) => [entry.name, entry.ts, entry.dur, entryToNode.get(entry)?.depth]),
    ]);
}, readFileSync(process.argv[2], "utf8"));
console.log(JSON.stringify(Object.fromEntries(threads)));
await browser.close();
