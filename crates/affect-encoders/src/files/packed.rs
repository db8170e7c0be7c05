//! Weights that travel inside a saved model.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::tensors::Tensors;
use super::weights::Weights;
use crate::fingerprint::Fingerprint;
use crate::{Error, Result};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Packed(BTreeMap<String, Tensor>);

#[derive(Serialize, Deserialize)]
enum Tensor {
    Exact(Vec<f32>),
    /// Whole numbers, and what one unit of each row is worth.
    Rounded {
        #[serde(deserialize_with = "super::byte_string")]
        values: Vec<i8>,
        scales: Vec<f32>,
    },
}

/// Reads a [`Packed`].
pub(crate) struct Unpacking<'a>(&'a Packed, Fingerprint);

/// Passes on the tensors of a file, and packs each on the way. So what a network loads is just what is kept.
pub(crate) struct Packing {
    file: Weights,
    rounds: bool,
    packed: Packed,
}

impl Packed {
    pub(crate) fn unpack(&self) -> Unpacking<'_> {
        Unpacking(self, Fingerprint::default())
    }
}

impl Packing {
    /// If it `rounds`, matrices take 8 bits a weight. Vectors always keep single precision.
    pub(crate) fn new(file: Weights, rounds: bool) -> Self {
        Self { file, rounds, packed: Packed::default() }
    }

    /// Keeps only the first `rows` of a rounded matrix of this `width`.
    pub(crate) fn truncate(&mut self, name: &str, rows: usize, width: usize) {
        if let Some(Tensor::Rounded { values, scales }) = self.packed.0.get_mut(name) {
            values.truncate(rows * width);
            scales.truncate(rows);
        }
    }

    pub(crate) fn finish(self) -> Packed {
        self.packed
    }
}

impl Tensors for Packing {
    fn contains(&self, name: &str) -> bool {
        self.file.contains(name)
    }

    fn read(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let values = self.file.read(name, shape)?;
        let tensor = match shape {
            [_, row @ ..] if self.rounds && !row.is_empty() => round(&values, row.iter().product()),
            _ => Tensor::Exact(values.clone()),
        };
        self.packed.0.insert(name.to_owned(), tensor);
        Ok(values)
    }

    fn fingerprint(&mut self) -> &mut Fingerprint {
        self.file.fingerprint()
    }

    fn invalid(&self, cause: &dyn Display) -> Error {
        self.file.invalid(cause)
    }
}

fn round(matrix: &[f32], width: usize) -> Tensor {
    let mut values = Vec::with_capacity(matrix.len());
    let mut scales = Vec::new();
    for row in matrix.chunks_exact(width) {
        let scale = row.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs())) / f32::from(i8::MAX);
        values.extend(row.iter().map(|value| (value / scale).round() as i8));
        scales.push(scale);
    }
    Tensor::Rounded { values, scales }
}

impl Tensors for Unpacking<'_> {
    fn contains(&self, name: &str) -> bool {
        self.0.0.contains_key(name)
    }

    fn read(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let mut unpacked = Vec::new();
        match self.0.0.get(name) {
            Some(Tensor::Exact(values)) => unpacked.extend(values),
            Some(Tensor::Rounded { values, scales }) => {
                unpacked.reserve_exact(values.len());
                for (row, scale) in values.chunks((values.len() / scales.len().max(1)).max(1)).zip(scales) {
                    unpacked.extend(row.iter().map(|&value| f32::from(value) * scale));
                }
            }
            None => {}
        }
        let size = shape.iter().try_fold(1_usize, |size, &length| size.checked_mul(length));
        // Unlike `all`, a fold vectorises.
        if size == Some(unpacked.len()) && unpacked.iter().fold(true, |all, value| all & value.is_finite()) {
            Ok(unpacked)
        } else {
            Err(self.invalid(&format_args!("`{name}` is not {shape:?} finite numbers")))
        }
    }

    fn fingerprint(&mut self) -> &mut Fingerprint {
        &mut self.1
    }

    fn invalid(&self, cause: &dyn Display) -> Error {
        affect_core::Error::Invalid(format!("the weights within the model are damaged: {cause}")).into()
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tensors", self.0.len())
    }
}
