// A server for the page, a browser with a file as its microphone, and the native build to compare with.

const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const PAGE = path.join(__dirname, "../page");
const FILES = fs.readdirSync(PAGE);
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "affect-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

function run(program, ...parameters) {
  return execFileSync(program, parameters, { encoding: "utf8" }).trim();
}

/** Serves these `files` of the page until the test ends, with no header that an ordinary server would not send. */
async function serve(t, files = FILES) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    const name = request.url.slice(1);
    if (!files.includes(name)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[path.extname(name)] });
    response.end(fs.readFileSync(path.join(PAGE, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Runs in the page, and keeps what a test cannot see from outside. */
function spy() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ports) {
    window.lastInput = message.input;
    postMessage.call(this, message, ports);
  };
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (constraints) {
    const stream = await getUserMedia.call(this, constraints);
    window.track = stream.getAudioTracks()[0];
    return stream;
  };
}

/** Opens the page in a new browser, which plays the WAV file `microphone` once, or else refuses to record. */
async function open(t, { microphone, files } = {}) {
  const { origin } = await serve(t, files);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run("which", "chromium"),
    args: [
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--use-fake-device-for-media-stream",
      microphone ? `--use-file-for-fake-audio-capture=${microphone}%noloop` : "--deny-permission-prompts",
    ],
  });
  t.after(() => browser.close());
  const context = await browser.newContext({ permissions: microphone ? ["microphone"] : [] });
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  const page = await context.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await page.addInitScript(spy);
  await page.clock.install();
  await page.goto(`${origin}/index.html`);
  return { page, origin, requests, complaints };
}

/** The path of a WAV file in which espeak-ng says `text`, after a pause for the microphone to open. */
function synthesise(text, ...options) {
  const spoken = path.join(scratch, "spoken.wav");
  const padded = path.join(scratch, "microphone.wav");
  run("espeak-ng", ...options, "-w", spoken, text);
  run("sox", "-R", spoken, padded, "pad", "0.7");
  return padded;
}

/** The path of a WAV file of the samples that the page last gave to the model. */
async function lastRecording(page) {
  const raw = path.join(scratch, "heard.f32");
  const wav = path.join(scratch, "heard.wav");
  const { samples, sampleRate } = await page.evaluate(() => window.lastInput);
  fs.writeFileSync(raw, samples);
  run("sox", "--rate", String(sampleRate), "--channels", "1", raw, wav);
  return wav;
}

/** The native build's predictions for texts and WAV files. */
function native(...inputs) {
  const lines = run(process.env.NATIVE_ANSWERS, ...inputs).split("\n");
  return lines.map((line) => JSON.parse(line));
}

module.exports = { FILES, lastRecording, native, open, serve, synthesise };
