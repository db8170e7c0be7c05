// The page in headless Chromium. `.ci/wasm` builds what this needs, and runs it.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { FILES, lastRecording, native, open, serve, synthesise } = require("./harness.cjs");
const { recordFor, speechAnswer, startRecording, write } = require("./actions.cjs");

/** The encoders multiply in 16 bits on x86, and in single precision elsewhere. */
const ROUNDING = 0.002;

function assertShows(answer, prediction) {
  assert.equal(answer.verdict, prediction.label);
  assert.deepEqual(Object.keys(answer.probabilities), Object.keys(prediction.probabilities));
  for (const [emotion, expected] of Object.entries(prediction.probabilities)) {
    const found = answer.probabilities[emotion];
    assert.ok(Math.abs(found - expected) <= ROUNDING, `${emotion} is ${found}, and natively ${expected}`);
  }
}

function assertSays(answer, note) {
  assert.match(answer.verdict, note);
  assert.deepEqual(answer.probabilities, {});
}

test("texts", async (t) => {
  const { page } = await open(t);

  await t.test("get the native build's label and probabilities", async () => {
    const texts = [
      "Thank you, this made my day!",
      "I miss her so much 😢",
      "I can’t say I'm happy with the café #NeverAgain",
      "The meeting starts at ten.",
      "Hello,\n\nthe parcel was due on Monday, and I stayed at home all day for it. This is the third delay in a " +
        "month, and nobody answers the phone. Frankly, it is outrageous.\n\nKind regards,\nMia",
    ];
    for (const [index, prediction] of native(...texts).entries()) {
      assertShows(await write(page, texts[index]), prediction);
    }
  });

  await t.test("that get no answer get the reason", async () => {
    assertSays(await write(page, "Die Lieferung kam schon wieder viel zu spät, das ist eine Frechheit"), /English/);
    assertSays(await write(page, "zxqv"), /No evidence/);
    assertSays(await write(page, " "), /^$/);
  });

  await t.test("that change while the model works end with the answer to the last", async () => {
    await page.locator("#message").evaluate((message) => {
      for (const text of ["I am so happy", "I am terrified"]) {
        message.value = text;
        message.dispatchEvent(new Event("input"));
      }
    });
    await page.waitForSelector("#text[aria-busy=false]");
    assert.equal(await page.textContent("#text .verdict"), "fear");
  });

  await t.test("with markup stay text", async () => {
    const text = 'I love this so much! </textarea><img id="made" src="made.png"><b id="made">Wonderful</b>';
    assertShows(await write(page, text), native(text)[0]);
    assert.equal(await page.inputValue("#message"), text);
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("an error's message is shown as text", async (t) => {
  const { page } = await open(t);
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error("<b>broken</b>"));
  });
  await page.click("#record");
  assertSays(await speechAnswer(page), /<b>broken<\/b>/);
});

test("a recording", async (t) => {
  const microphone = synthesise("I told you never to do that again!", "-v", "en+f5", "-p", "99");
  const { page, origin, requests, complaints } = await open(t, { microphone });
  const answer = await recordFor(page, 4);

  await t.test("gets the native build's answer", async () => {
    const [ofFile, ofSamples] = native(microphone, await lastRecording(page));
    assert.equal(answer.verdict, ofFile.label);
    assertShows(answer, ofSamples);
  });

  await t.test("is not filtered", async () => {
    const settings = await page.evaluate(() => window.track.getSettings());
    for (const filter of ["echoCancellation", "noiseSuppression", "autoGainControl"]) {
      assert.equal(settings[filter], false, filter);
    }
  });

  await t.test("and a text request the page's own files and nothing else", async () => {
    await write(page, "Thank you!");
    const fetched = new Set(requests.filter((url) => !url.startsWith(`blob:${origin}/`)));
    assert.ok(fetched.has(`${origin}/affect.wasm`), "the worker's requests are seen too");
    FILES.forEach((name) => fetched.delete(`${origin}/${name}`));
    assert.deepEqual([...fetched], []);
    assert.deepEqual(complaints, []);
  });
});

test("a silent microphone", async (t) => {
  const { page } = await open(t, { microphone: synthesise(" ") });

  await t.test("gets no speech", async () => {
    assertSays(await recordFor(page, 1), /No speech/);
  });

  await t.test("that is left running is released", async () => {
    await startRecording(page);
    assert.equal(await page.evaluate(() => window.track.readyState), "live");
    await page.clock.fastForward(15_000);
    await page.waitForFunction(() => window.track.readyState === "ended", null, { timeout: 5_000 });
    assertSays(await speechAnswer(page), /No speech/);
  });
});

test("a refused microphone is explained", async (t) => {
  const { page } = await open(t);
  await page.click("#record");
  assertSays(await speechAnswer(page), /refused/);
});

test("neither the page nor its worker can reach another server", async (t) => {
  const other = await serve(t);
  const { page } = await open(t);
  await write(page, "Loaded at last");
  for (const scope of [page, page.workers()[0]]) {
    await assert.rejects(scope.evaluate((url) => fetch(url, { mode: "no-cors" }), other.origin), /Failed to fetch/);
  }
  assert.deepEqual(other.requests, []);
});

test("a module that is missing is reported", async (t) => {
  const { page } = await open(t, { files: FILES.filter((name) => name !== "affect.wasm") });
  await page.getByText("The models did not load").waitFor();
  assert.ok(await page.isDisabled("#message"));
});
