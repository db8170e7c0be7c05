// Ties the page's controls to the models.

import { showNote, showPrediction } from "./answer.js";
import { record } from "./microphone.js";
import { classifySpeech, classifyText, loaded } from "./models.js";

const MAX_RECORDING_SECONDS = 15;

const MICROPHONE_FAULTS = {
  NotAllowedError: "The microphone was refused. Allow it for this page, and try again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone could not be opened. Another program may be using it.",
};

const loading = document.querySelector("#loading");
const textSection = document.querySelector("#text");
const message = document.querySelector("#message");
const speechSection = document.querySelector("#speech");
const button = document.querySelector("#record");

function showError(section, error) {
  showNote(section, MICROPHONE_FAULTS[error.name] ?? `That did not work: ${error.message}.`);
}

/** Answers the text as it stands. What is typed meanwhile waits, so that keystrokes never queue up in the worker. */
async function answerText() {
  if (textSection.ariaBusy === "true") return;
  textSection.ariaBusy = "true";
  const text = message.value;
  try {
    if (text.trim() === "") showNote(textSection, "");
    else showPrediction(textSection, await classifyText(text));
  } catch (error) {
    showError(textSection, error);
  }
  textSection.ariaBusy = "false";
  if (message.value !== text) answerText();
}

async function answerSpeech() {
  setButton("Record", null);
  showNote(speechSection, "Waiting for the microphone…");
  try {
    const recording = await record(untilStopped);
    setButton("Record", null);
    showNote(speechSection, "Working it out…");
    showPrediction(speechSection, await classifySpeech(recording));
  } catch (error) {
    showError(speechSection, error);
  }
  setButton("Record", answerSpeech);
}

function untilStopped() {
  showNote(speechSection, `Listening, for ${MAX_RECORDING_SECONDS} seconds at most…`);
  return new Promise((stop) => {
    setButton("Stop", stop);
    setTimeout(stop, 1000 * MAX_RECORDING_SECONDS);
  });
}

/** Without an action the button is marked as disabled, but keeps the keyboard's focus. */
function setButton(label, action) {
  button.textContent = label;
  button.classList.toggle("recording", label === "Stop");
  button.ariaDisabled = String(action === null);
  button.onclick = action;
}

try {
  await loaded;
  loading.textContent = "";
  message.disabled = false;
  message.oninput = answerText;
  setButton("Record", answerSpeech);
  // The browser may have restored a text.
  answerText();
} catch (error) {
  loading.textContent = `The models did not load: ${error.message}`;
}
