use fearless_simd::Level;

use crate::files::Tensors;
use crate::kernels::{Matrix, Output, Strided, Terms, layer_norm};
use crate::{Precision, Result};

/// An affine map of each row.
pub(crate) struct Linear(Matrix);

impl Linear {
    /// `matrix` holds the weights of one output after another, as PyTorch stores them.
    pub(crate) fn new(matrix: &[f32], bias: &[f32], precision: Precision) -> Self {
        let terms = match precision.for_width(matrix.len() / bias.len()) {
            Precision::EightBits => Terms::Bytes,
            Precision::SixteenBits if cfg!(any(target_arch = "x86", target_arch = "x86_64")) => Terms::Pairs,
            // Other CPUs lack the instruction that makes pairs faster.
            Precision::SixteenBits => Terms::Floats,
        };
        Self(Matrix::new(matrix, bias, terms))
    }

    /// As `new`, in single precision on every CPU.
    pub(crate) fn exact(matrix: &[f32], bias: &[f32]) -> Self {
        Self(Matrix::new(matrix, bias, Terms::Floats))
    }

    pub(crate) fn load(
        weights: &mut dyn Tensors,
        name: &str,
        inputs: usize,
        outputs: usize,
        precision: Precision,
    ) -> Result<Self> {
        let matrix = weights.read(&format!("{name}.weight"), &[outputs, inputs])?;
        Ok(Self::new(&matrix, &weights.read(&format!("{name}.bias"), &[outputs])?, precision))
    }

    pub(crate) fn outputs(&self) -> usize {
        self.0.outputs()
    }

    /// Puts the map of `input` into `output`, which has as many rows.
    pub(crate) fn apply(&self, level: Level, input: Strided<'_>, mode: Output, output: &mut [f32]) {
        self.0.multiply(level, input, mode, output);
    }

    /// Replaces the contents of `output`, of any length, by the map of `input`.
    pub(crate) fn fill(&self, level: Level, input: Strided<'_>, output: &mut Vec<f32>) {
        output.resize(input.rows * self.outputs(), 0.0);
        self.apply(level, input, Output::Replace, output);
    }
}

/// Layer normalisation with a learned scale and shift.
pub(crate) struct LayerNorm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(crate) fn load(weights: &mut dyn Tensors, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        // The original BERT checkpoints keep TensorFlow's names.
        let (scale, shift) =
            if weights.contains(&format!("{name}.gamma")) { ("gamma", "beta") } else { ("weight", "bias") };
        Ok(Self {
            scale: weights.read(&format!("{name}.{scale}"), &[width])?,
            shift: weights.read(&format!("{name}.{shift}"), &[width])?,
            epsilon,
        })
    }

    pub(crate) fn apply(&self, level: Level, rows: &mut [f32]) {
        layer_norm(level, rows, &self.scale, &self.shift, self.epsilon);
    }
}
