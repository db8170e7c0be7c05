use crate::Precision;

/// The sizes and conventions that all layers of one model share.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) width: usize,
    pub(crate) inner_width: usize,
    /// Of all heads together. It is the `width`, unless heads have been pruned.
    pub(crate) attention_width: usize,
    pub(crate) heads: usize,
    pub(crate) layers: usize,
    pub(crate) epsilon: f32,
    /// Whether a block normalises its input, as in Whisper, or its output, as in BERT.
    pub(crate) norm_first: bool,
    pub(crate) precision: Precision,
}
