use std::ops::Range;

use fearless_simd::Level;

use super::crew::{Scratch, at_least};
use super::linear::Linear;
use super::shape::Shape;
use crate::Result;
use crate::files::Tensors;
use crate::kernels::{Head, Strided};

/// Multi-head self-attention, up to but without its output projection.
pub(super) struct Attention {
    /// Gives a position's query, key and value side by side. The query is already divided by √(head width).
    pub(super) projection: Linear,
    width: usize,
    heads: usize,
}

impl Attention {
    pub(super) fn load(weights: &mut dyn Tensors, [query, key, value]: [String; 3], shape: Shape) -> Result<Self> {
        let Shape { width: inputs, attention_width: width, heads, .. } = shape;
        if !width.is_multiple_of(heads) {
            return Err(weights.invalid(&format!("a width of {width} cannot be shared among {heads} attention heads")));
        }
        let mut matrix = weights.read(&format!("{query}.weight"), &[width, inputs])?;
        let mut bias = weights.read(&format!("{query}.bias"), &[width])?;
        let scale = ((width / heads) as f32).sqrt().recip();
        matrix.iter_mut().chain(&mut bias).for_each(|weight| *weight *= scale);

        // The key's bias adds one number to all scores of a query, which the softmax ignores.
        matrix.extend(weights.read(&format!("{key}.weight"), &[width, inputs])?);
        bias.resize(2 * width, 0.0);

        matrix.extend(weights.read(&format!("{value}.weight"), &[width, inputs])?);
        bias.extend(weights.read(&format!("{value}.bias"), &[width])?);
        Ok(Self { projection: Linear::new(&matrix, &bias, shape.precision), width, heads })
    }

    /// For some `positions` and each head, the mean of their sequence's values under the softmax of query · key.
    ///
    /// `projected` holds the projections of all the sequences, which have these `lengths`.
    pub(super) fn mix<'a>(
        &self,
        level: Level,
        projected: &[f32],
        lengths: &[usize],
        bias: Option<&RelativeBias>,
        positions: Range<usize>,
        scratch: &'a mut Scratch,
    ) -> Strided<'a> {
        let width = self.width;
        let head_width = width / self.heads;
        let mixed = at_least(&mut scratch.inner, positions.len() * width);
        let mut sequence = 0..0;
        for length in lengths {
            sequence = sequence.end..sequence.end + length;
            let queries = sequence.start.max(positions.start)..sequence.end.min(positions.end);
            if queries.is_empty() {
                continue;
            }
            for head in 0..self.heads {
                let column = head * head_width;
                let part = |third: usize, rows: &Range<usize>| {
                    let corner = (rows.start * 3 + third) * width + column;
                    Strided { values: &projected[corner..], stride: 3 * width, rows: rows.len() }
                };
                let head = Head {
                    queries: part(0, &queries),
                    keys: part(1, &sequence),
                    values: part(2, &sequence),
                    width: head_width,
                    bias: bias.map(|bias| bias.rows(head, queries.start - sequence.start, sequence.len())),
                };
                let output = &mut mixed[(queries.start - positions.start) * width + column..];
                head.attend(level, &mut scratch.head, output, width);
            }
        }
        Strided::dense(mixed, width)
    }
}

/// MPNet's learned addition to the attention scores, which depends on how far the key is from the query.
pub(crate) struct RelativeBias {
    /// For each head, the bias of a query that is from `reach` before its key to `reach` after it.
    by_offset: Vec<Vec<f32>>,
    reach: usize,
}

impl RelativeBias {
    const BUCKETS: usize = 32;

    /// The bias for sequences of up to `reach` positions.
    pub(crate) fn load(weights: &mut dyn Tensors, name: &str, heads: usize, reach: usize) -> Result<Self> {
        let table = weights.read(name, &[Self::BUCKETS, heads])?;
        let buckets = (0..=2 * reach).map(|query| Self::bucket(query, reach));
        let by_offset = (0..heads).map(|head| buckets.clone().map(|bucket| table[bucket * heads + head]).collect());
        Ok(Self { by_offset: by_offset.collect(), reach })
    }

    /// Each direction has 16 buckets: one for each distance below 8, then two for each doubling.
    fn bucket(query: usize, key: usize) -> usize {
        let distance = query.abs_diff(key).min(127);
        let bucket = if distance < 8 { distance } else { distance.pow(2).ilog2() as usize + 2 };
        if key > query { bucket + Self::BUCKETS / 2 } else { bucket }
    }

    /// A row for each of the `keys`, last first, that starts at this `query`.
    fn rows(&self, head: usize, query: usize, keys: usize) -> Strided<'_> {
        Strided { values: &self.by_offset[head][self.reach + query + 1 - keys..], stride: 1, rows: keys }
    }
}
