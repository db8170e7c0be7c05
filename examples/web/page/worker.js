// Calls the WebAssembly module, off the page's thread. `src/lib.rs` describes its mailbox.

const loading = WebAssembly.instantiateStreaming(fetch(new URL("affect.wasm", import.meta.url)));

/** What the page may ask, each given the module's exports. */
const methods = {
  load: () => ({}),
  text: (wasm, text) => exchange(wasm, new TextEncoder().encode(text), () => wasm.classify_text()),
  speech: (wasm, { samples, sampleRate }) =>
    exchange(wasm, new Uint8Array(samples.buffer), () => wasm.classify_speech(sampleRate)),
};

function exchange(wasm, question, classify) {
  mailbox(wasm, question.length).set(question);
  const reply = mailbox(wasm, classify());
  return JSON.parse(new TextDecoder().decode(reply));
}

function mailbox(wasm, length) {
  // The address comes first: the call may grow the memory, which replaces its buffer.
  const address = wasm.mailbox(length);
  return new Uint8Array(wasm.memory.buffer, address, length);
}

onmessage = async ({ data: { method, input }, ports: [port] }) => {
  try {
    const { instance } = await loading;
    port.postMessage(methods[method](instance.exports, input));
  } catch (error) {
    port.postMessage({ error: error.message });
  }
};
