// What a user does on the page, and what it then shows.

/** What a section of the page shows. */
function shown(page, section) {
  return page.locator(section).evaluate((element) => {
    const entry = (row) => [row.querySelector(".emotion").textContent, row.querySelector("progress").value];
    const rows = [...element.querySelectorAll("li")];
    const verdict = element.querySelector(".verdict").textContent;
    return { verdict, probabilities: Object.fromEntries(rows.map(entry)) };
  });
}

async function write(page, text) {
  await page.fill("#message", text);
  await page.waitForSelector("#text[aria-busy=false]");
  return shown(page, "#text");
}

async function startRecording(page) {
  await page.getByRole("button", { name: "Record" }).click();
  await page.getByRole("button", { name: "Stop" }).waitFor();
}

async function speechAnswer(page) {
  await page.getByRole("button", { name: "Record", disabled: false }).waitFor();
  return shown(page, "#speech");
}

async function recordFor(page, seconds) {
  await startRecording(page);
  await page.waitForTimeout(1000 * seconds);
  await page.getByRole("button", { name: "Stop" }).click();
  return speechAnswer(page);
}

module.exports = { recordFor, speechAnswer, startRecording, write };
