//! The ready models as a WebAssembly module, which `page/worker.js` calls.
//!
//! A call into WebAssembly carries only numbers, so the rest goes through one buffer, the mailbox. The caller fills
//! it with a question, calls a `classify` function, and finds the reply there as JSON: a [`Prediction`], or an object
//! with an `error`.
#![allow(unsafe_code, reason = "`no_mangle` exports the functions, and no other symbol has their names")]

use std::cell::RefCell;

use affect_speech::{Emotion, Prediction, Recording, Result};
use serde_json::json;

thread_local! {
    static MAILBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The address of the mailbox, which is cut or padded to `length` bytes. It holds until the next call of any function.
#[unsafe(no_mangle)]
pub extern "C" fn mailbox(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Classifies the UTF-8 text in the mailbox, and returns the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn classify_text() -> usize {
    let bytes = MAILBOX.take();
    let text = String::from_utf8_lossy(&bytes);
    reply(affect_text::english().classify(&text))
}

/// Classifies the `f32` samples in the mailbox, one channel at `sample_rate` Hz, and returns the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn classify_speech(sample_rate: u32) -> usize {
    let bytes = MAILBOX.take();
    let samples = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let recording = Recording::samples(samples, sample_rate);
    reply(recording.and_then(|recording| affect_speech::ready().classify(&recording)))
}

fn reply(answer: Result<Prediction<Emotion>>) -> usize {
    let json = match answer {
        Ok(prediction) => json!(prediction),
        Err(error) => json!({ "error": error.to_string() }),
    };
    MAILBOX.set(json.to_string().into_bytes());
    MAILBOX.with_borrow(Vec::len)
}
