// Usage: node speedscope.mjs FILE
// Opens the file in speedscope's own page and prints the top of its table of functions, as JSON.
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage({ offline: true });
await page.goto(new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url).href);
await page.setInputFiles("input[type=file]", process.argv[2]);
await page.getByText("Sandwich").click();
await page.getByRole("columnheader", { name: "Total" }).click();
await page.locator("td:visible").first().waitFor();
const rows = await page
    .locator("tr:has(td):visible")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
console.log(JSON.stringify(rows));
await browser.close();
