// Drives Chromium for support/browser.py: a JSON request on each line of input, and a JSON answer on
// each line of output. Usage: node browser.js CHROMIUM
const readline = require("readline");
const { chromium } = require("playwright-core");

let page;
let density;
let address;
let opened = 0;
const problems = [];

async function newPage(browser, deviceScaleFactor) {
  await page?.close();
  density = deviceScaleFactor;
  page = await browser.newPage({ deviceScaleFactor });
  page.setDefaultTimeout(60000);
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error.stack}`));
  page.on("request", (request) => {
    if (request.url() !== address) problems.push(`request: ${request.url()}`);
  });
  await page.addInitScript({ path: require.resolve("./watch_canvas.js") });
}

// A new tab costs more than most tests, so one is kept. The query makes each opening a fresh load.
async function open(
  browser,
  url,
  fragment,
  { viewport, deviceScaleFactor = 1, reducedMotion = "reduce" },
) {
  if (deviceScaleFactor !== density) await newPage(browser, deviceScaleFactor);
  await page.mouse.move(0, 0);
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme: "light", reducedMotion });
  address = `${url}?${++opened}`;
  await page.goto(address + fragment);
}

async function answer(browser, [method, ...values]) {
  if (method === "open") return open(browser, ...values);
  if (method === "problems") return problems.splice(0);
  if (method === "answerPrompt") return void page.once("dialog", (box) => box.accept(values[0]));
  const [owner, name] = method.includes(".") ? method.split(".") : [null, method];
  const result = await (owner ? page[owner] : page)[name](...values);
  return name === "evaluate" ? result : null;
}

async function serve() {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const reply = await answer(browser, JSON.parse(line)).then(
      (value) => ({ value }),
      (error) => ({ error: error.message }),
    );
    console.log(JSON.stringify(reply));
  }
  await browser.close();
}

serve();
