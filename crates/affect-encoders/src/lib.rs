//! Pretrained sentence and speech encoders as features, on a CPU in pure Rust.
