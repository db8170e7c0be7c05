// Shows a prediction or a note in a section of the page. All of it is written as text, never as HTML.

const REASONS = {
  no_evidence: "No evidence: the model knows nothing in this text.",
  no_speech: "No speech was heard.",
  not_english: "This does not read as English.",
};

export function showNote(section, note) {
  show(section, note, []);
}

export function showPrediction(section, { label, probabilities, no_answer: reason }) {
  // Without an answer, the probabilities are only the classes' shares of the training data.
  if (reason) return showNote(section, REASONS[reason] ?? "No answer.");
  const rows = Object.entries(probabilities).map(([emotion, value]) => row(emotion, value, emotion === label));
  show(section, label, rows);
}

function show(section, text, rows) {
  const verdict = section.querySelector(".verdict");
  verdict.textContent = text;
  verdict.classList.toggle("label", rows.length > 0);
  section.querySelector(".probabilities").replaceChildren(...rows);
}

function row(emotion, probability, isChosen) {
  const item = document.querySelector("#probability").content.firstElementChild.cloneNode(true);
  // No model is certain, however its probability rounds.
  const percent = Math.min(Math.round(100 * probability), 99);
  item.classList.toggle("chosen", isChosen);
  item.querySelector(".emotion").textContent = emotion;
  item.querySelector("progress").value = probability;
  item.querySelector(".percent").textContent = `${percent}%`;
  return item;
}
