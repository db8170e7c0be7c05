// An audio worklet that hands each block of the microphone's samples to the page.

class Tap extends AudioWorkletProcessor {
  process([[samples]]) {
    if (samples) this.port.postMessage(samples);
    return true;
  }
}

registerProcessor("tap", Tap);
