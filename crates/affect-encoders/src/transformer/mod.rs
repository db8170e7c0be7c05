//! The transformer layer that the text and speech models share.
//!
//! States are row-major matrices with one row for each position. The sequences of a batch lie end to end, without
//! padding; only attention needs to know where one ends.

mod attention;
mod crew;
mod linear;
mod shape;

use fearless_simd::Level;

use crate::Result;
use crate::batches::add_rows;
use crate::files::Tensors;
use crate::kernels::{Output, Strided};
use attention::Attention;
pub(crate) use attention::RelativeBias;
pub(crate) use crew::Crew;
use crew::at_least;
pub(crate) use linear::{LayerNorm, Linear};
pub(crate) use shape::Shape;

/// What a family of models calls the parts of a layer in its weights file.
pub(crate) struct LayerNames {
    /// What comes before the layer's number.
    pub(crate) stack: &'static str,
    pub(crate) query: &'static str,
    pub(crate) key: &'static str,
    pub(crate) value: &'static str,
    pub(crate) attention_output: &'static str,
    pub(crate) attention_norm: &'static str,
    pub(crate) expand: &'static str,
    pub(crate) contract: &'static str,
    pub(crate) feed_forward_norm: &'static str,
}

pub(crate) const BERT_NAMES: LayerNames = LayerNames {
    stack: "encoder.layer",
    query: "attention.self.query",
    key: "attention.self.key",
    value: "attention.self.value",
    attention_output: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    expand: "intermediate.dense",
    contract: "output.dense",
    feed_forward_norm: "output.LayerNorm",
};

/// Sequences on their way through the layers.
pub(crate) struct Batch<'a> {
    pub(crate) states: Vec<f32>,
    /// The positions in each sequence.
    pub(crate) lengths: &'a [usize],
    pub(crate) level: Level,
}

impl Batch<'_> {
    /// The states of each sequence.
    pub(crate) fn sequences(&self, width: usize) -> impl Iterator<Item = &[f32]> {
        let mut rest = self.states.as_slice();
        self.lengths.iter().map_while(move |length| rest.split_off(..length * width))
    }
}

/// Threads and scratch memory, kept from one layer and batch to the next.
pub(crate) struct Workspace {
    pub(crate) crew: Crew,
    /// What every thread must finish before any goes on.
    shared: Vec<f32>,
}

impl Workspace {
    pub(crate) fn new(threads: usize) -> Self {
        Self { crew: Crew::new(threads), shared: Vec::new() }
    }
}

/// Self-attention, then a feed-forward block, each added to its input.
pub(crate) struct Layer {
    shape: Shape,
    attention: Attention,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    feed_forward_norm: LayerNorm,
}

impl Layer {
    /// Every layer of a model, in order.
    pub(crate) fn load_all(weights: &mut dyn Tensors, names: &LayerNames, shape: Shape) -> Result<Vec<Self>> {
        weights.fingerprint().add_count("heads", shape.heads);
        weights.fingerprint().add("epsilon", &shape.epsilon.to_le_bytes());
        (0..shape.layers).map(|index| Self::load(weights, names, index, shape)).collect()
    }

    fn load(weights: &mut dyn Tensors, names: &LayerNames, index: usize, shape: Shape) -> Result<Self> {
        let name = |part| format!("{}.{index}.{part}", names.stack);
        let Shape { width, inner_width, attention_width, epsilon, precision, .. } = shape;
        Ok(Self {
            shape,
            attention: Attention::load(weights, [names.query, names.key, names.value].map(name), shape)?,
            attention_output: Linear::load(weights, &name(names.attention_output), attention_width, width, precision)?,
            attention_norm: LayerNorm::load(weights, &name(names.attention_norm), width, epsilon)?,
            expand: Linear::load(weights, &name(names.expand), width, inner_width, precision)?,
            contract: Linear::load(weights, &name(names.contract), inner_width, width, precision)?,
            feed_forward_norm: LayerNorm::load(weights, &name(names.feed_forward_norm), width, epsilon)?,
        })
    }

    pub(crate) fn apply(&self, batch: &mut Batch<'_>, bias: Option<&RelativeBias>, workspace: &mut Workspace) {
        self.attend(batch, bias, workspace);
        self.feed_forward(batch, workspace);
    }

    /// The first half of the layer, and the only one in which positions see each other.
    pub(crate) fn attend(&self, batch: &mut Batch<'_>, bias: Option<&RelativeBias>, workspace: &mut Workspace) {
        let Batch { lengths, level, .. } = *batch;
        let width = self.shape.width;
        self.map_all(batch, &self.attention_norm, &self.attention.projection, Output::Replace, workspace);
        workspace.crew.share(&mut batch.states, width, |first, states, scratch| {
            let positions = first..first + states.len() / width;
            let mixed = self.attention.mix(level, &workspace.shared, lengths, bias, positions, scratch);
            self.leave(level, &self.attention_norm, &self.attention_output, mixed, states);
        });
    }

    pub(crate) fn feed_forward(&self, batch: &mut Batch<'_>, workspace: &mut Workspace) {
        let Shape { width, inner_width, .. } = self.shape;
        let level = batch.level;
        workspace.crew.share(&mut batch.states, width, |_, states, scratch| {
            let input = self.enter(level, &self.feed_forward_norm, states, &mut scratch.normalised);
            let expanded = at_least(&mut scratch.inner, input.rows * inner_width);
            self.expand.apply(level, input, Output::Gelu, expanded);
            self.leave(level, &self.feed_forward_norm, &self.contract, Strided::dense(expanded, inner_width), states);
        });
    }

    /// The mean over all positions of what [`feed_forward`](Self::feed_forward) adds, if the norm comes first.
    ///
    /// The second product is linear, so it is taken once, of the mean.
    pub(crate) fn mean_feed_forward(&self, batch: &Batch<'_>, workspace: &mut Workspace) -> Vec<f32> {
        let Shape { width, inner_width, .. } = self.shape;
        let positions = batch.states.len() / width;
        self.map_all(batch, &self.feed_forward_norm, &self.expand, Output::Gelu, workspace);
        let mut sums = vec![0.0; inner_width];
        add_rows(&workspace.shared[..positions * inner_width], &mut sums);
        let means = Vec::from_iter(sums.iter().map(|sum| (sum / positions as f64) as f32));
        let mut added = Vec::new();
        self.contract.fill(batch.level, Strided::dense(&means, inner_width), &mut added);
        added
    }

    /// Starts a half of the layer for every position: the shared memory gets their `linear` map.
    fn map_all(&self, batch: &Batch<'_>, norm: &LayerNorm, linear: &Linear, mode: Output, workspace: &mut Workspace) {
        let width = self.shape.width;
        let outputs = linear.outputs();
        let mapped = at_least(&mut workspace.shared, batch.states.len() / width * outputs);
        workspace.crew.share(mapped, outputs, |first, mapped, scratch| {
            let states = &batch.states[first * width..][..mapped.len() / outputs * width];
            linear.apply(batch.level, self.enter(batch.level, norm, states, &mut scratch.normalised), mode, mapped);
        });
    }

    /// What a half of the layer reads: the `states`, or their `norm` if that comes first.
    fn enter<'a>(
        &self,
        level: Level,
        norm: &LayerNorm,
        states: &'a [f32],
        normalised: &'a mut Vec<f32>,
    ) -> Strided<'a> {
        if !self.shape.norm_first {
            return Strided::dense(states, self.shape.width);
        }
        states.clone_into(normalised);
        norm.apply(level, normalised);
        Strided::dense(normalised, self.shape.width)
    }

    /// Ends a half of the layer: adds the `linear` map of `inner` to the `states`, and applies a `norm` that comes last.
    fn leave(&self, level: Level, norm: &LayerNorm, linear: &Linear, inner: Strided<'_>, states: &mut [f32]) {
        linear.apply(level, inner, Output::Add, states);
        if !self.shape.norm_first {
            norm.apply(level, states);
        }
    }
}
