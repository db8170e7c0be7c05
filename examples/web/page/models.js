// The models as the page sees them: promises of what the worker says.

// A worker from a blob is bound by the page's Content-Security-Policy. One from a file would not be.
const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });

function ask(method, input) {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if (data.error) reject(new Error(data.error));
      else resolve(data);
    };
    worker.postMessage({ method, input }, [port2]);
  });
}

/** Settles once the models can be asked. */
export const loaded = new Promise((resolve, reject) => {
  worker.onerror = () => reject(new Error("the worker did not start"));
  ask("load").then(resolve, reject);
});

export const classifyText = (text) => ask("text", text);

/** Takes `{ samples, sampleRate }`, with the samples of one channel in a `Float32Array`. */
export const classifySpeech = (recording) => ask("speech", recording);
