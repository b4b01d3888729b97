import { pathToFileURL } from "node:url";
import playwright from "playwright-core";

// Chromium, unless FIREFOX names that program. Firefox reports no download, so it saves each in
// `downloads`. It cannot switch its colour scheme for one page, so it is always dark.
export function launch(downloads = "") {
  if (!process.env.FIREFOX) {
    return playwright.chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    });
  }
  // Playwright's `firefox` needs a patched build. This one drives any, by WebDriver BiDi.
  return playwright._bidiFirefox.launch({
    executablePath: process.env.FIREFOX,
    firefoxUserPrefs: {
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
      "layout.css.prefers-color-scheme.content-override": 0,
      "dom.events.testing.asyncClipboard": true,
    },
  });
}

// Resolves once the page's script has run. `faults` gathers its errors and its network requests.
export async function open(browser, file, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (sent) => /^(file|data|blob):/.test(sent.url()) || faults.push(sent.url()));
  await page.goto(pathToFileURL(file) + hash);
  return { page, faults };
}
