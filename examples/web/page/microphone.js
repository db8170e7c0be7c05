// Records the microphone as plain samples, with no codec between it and the model.

// The browser's filters for calls change how a voice sounds, and with it the model's probabilities.
const UNFILTERED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const MONO_SINK = { channelCount: 1, channelCountMode: "explicit", numberOfOutputs: 0 };

/**
 * Records until the promise that `whileOpen` returns is settled or the microphone is lost, and then releases it.
 * Gives `{ samples, sampleRate }`.
 */
export async function record(whileOpen) {
  if (!navigator.mediaDevices) throw new Error("the microphone needs a page from localhost or over HTTPS");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: UNFILTERED });
  const [track] = stream.getAudioTracks();
  const lost = new Promise((resolve) => (track.onended = resolve));
  const blocks = [];
  let context;
  try {
    context = new AudioContext();
    await context.audioWorklet.addModule(new URL("tap.js", import.meta.url));
    const tap = new AudioWorkletNode(context, "tap", MONO_SINK);
    tap.port.onmessage = ({ data }) => blocks.push(data);
    context.createMediaStreamSource(stream).connect(tap);
    await Promise.race([whileOpen(), lost]);
  } finally {
    track.stop();
    await context?.close();
  }
  const samples = new Float32Array(await new Blob(blocks).arrayBuffer());
  return { samples, sampleRate: context.sampleRate };
}
