// Drives one Firefox tab for firefox.py. Each request and each response is one line of JSON.

import { createInterface } from "node:readline";
import { launch } from "puppeteer-core";

const browser = await launch({
  browser: "firefox",
  executablePath: process.argv[2],
  defaultViewport: { width: 1280, height: 720 },
  extraPrefsFirefox: { "ui.prefersReducedMotion": 1, "network.proxy.type": 0 },
});
const page = await browser.newPage();
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));

const actions = {
  goto: async (url) => void (await page.goto(url)),
  reload: async () => void (await page.reload()),
  add_init_script: async (script) => void (await page.evaluateOnNewDocument(script)),
  evaluate: (script) => page.evaluate(script),
  click: (x, y, count) => page.mouse.click(x, y, { count }),
  type: (text) => page.keyboard.type(text),
  press: (key) => page.keyboard.press(key),
  get_errors: () => errors,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ value: await actions[name](...values) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
}
await browser.close();
