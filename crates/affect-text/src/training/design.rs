//! The feature matrix of a training set: which features get a column, and how each is scaled.

use affect_core::ndarray::{Array1, Array2, ArrayView2, Axis, s};
use affect_core::{Context, Error, Result, SparseRows};
use rayon::prelude::*;

use super::corpus::{Corpus, Usage};
use crate::Settings;
use crate::features::{Block, Key};
use crate::limits::MAX_ENTRIES;
use crate::scoring::{Linear, Weights};

/// From this many texts on, a feature that occurs once gets no column. That halves a model and costs no accuracy.
const ROWS_TO_DROP_SINGLETONS: usize = 10_000;

/// How many rows the threads build between two reports of progress.
const ROWS_A_WAVE: usize = 8_192;

/// A model keeps the summed weights of one common word for this many features, which adds a fifth to its size.
const COLUMNS_A_WORD: usize = 6;

struct Column {
    block: Block,
    key: Key,
    /// The feature's inverse document frequency.
    rarity: f32,
}

/// The columns of the corpus's features, followed by those of the encoder.
pub(super) struct Design {
    corpus: Corpus,
    column_of_feature: Vec<Option<u32>>,
    columns: Vec<Column>,
    /// Texts by the encoder's features, centred. It has no columns if there is no encoder.
    encoded: Array2<f32>,
    encoded_means: Array1<f32>,
    /// For each block, its mean squared length over the texts that have it, before any weight.
    energies: [f64; Block::ALL.len()],
    entry_counts: [usize; Block::ALL.len()],
}

/// A model without the design's scaling and centring.
pub(super) struct Unscaled {
    pub linear: Linear,
    pub custom_scale: f32,
}

impl Design {
    /// Gives a column to each of the commonest features, up to `max_features` of them.
    pub fn new(corpus: Corpus, max_features: usize) -> Self {
        let rows = corpus.row_count();
        let mut kept: Vec<usize> = (0..corpus.features.len()).collect();
        kept.retain(|&feature| corpus.features[feature].count > usize::from(rows >= ROWS_TO_DROP_SINGLETONS));
        // The commonest come first, so that in the solver their weights share the processor's cache.
        kept.sort_by_key(|&feature| std::cmp::Reverse(corpus.features[feature].count));
        kept.truncate(max_features);

        let (mut energies, mut entry_counts) = ([0.0; Block::ALL.len()], [0; Block::ALL.len()]);
        let (mut column_of_feature, mut columns) = (vec![None; corpus.features.len()], Vec::new());
        for feature in kept {
            let Usage { block, key, count, energy } = corpus.features[feature];
            let rarity = 1.0 + ((1 + rows) as f64 / (1 + count.min(rows)) as f64).ln();
            energies[block as usize] += energy * rarity.powi(2) / corpus.coverage[block as usize] as f64;
            entry_counts[block as usize] += count;
            column_of_feature[feature] = Some(columns.len() as u32);
            columns.push(Column { block, key, rarity: rarity as f32 });
        }

        let encoded = Array2::zeros((rows, 0));
        Self { corpus, column_of_feature, columns, encoded, encoded_means: Array1::zeros(0), energies, entry_counts }
    }

    /// Takes an encoder's `features` of some `rows`. Until all rows have them, only those can be used.
    pub fn set_encoded(&mut self, rows: &[usize], mut features: Array2<f32>) {
        let count = rows.len() as f64;
        let means = features.fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value) / count);
        self.encoded_means = means.mapv(|mean| mean as f32);
        features -= &self.encoded_means;
        self.energies[Block::Encoder as usize] =
            features.fold(0.0, |sum, &value| sum + f64::from(value).powi(2)) / count;
        self.encoded = Array2::zeros((self.corpus.row_count(), features.ncols()));
        self.entry_counts[Block::Encoder as usize] = self.encoded.len();
        for (&row, features) in rows.iter().zip(features.outer_iter()) {
            self.encoded.row_mut(row).assign(&features);
        }
    }

    pub fn encoded(&self) -> Array2<f32> {
        &self.encoded + &self.encoded_means
    }

    pub fn row_count(&self) -> usize {
        self.corpus.row_count()
    }

    pub fn clear_encoded(&mut self) {
        self.set_encoded(&[0], Array2::zeros((1, 0)));
    }

    /// `settings` without the blocks that are empty here, or that the matrix of all rows has no room for.
    pub fn feasible(&self, mut settings: Settings) -> Result<Settings> {
        for block in Block::ALL.into_iter().filter(|&block| self.energies[block as usize] < 1e-20) {
            settings = settings.weight(block, 0.0);
        }
        for block in [Block::Definitions, Block::Relations, Block::Characters] {
            if self.entry_count(&settings) > MAX_ENTRIES {
                settings = settings.weight(block, 0.0);
            }
        }
        Error::check_at_most("feature values in the training texts", MAX_ENTRIES, self.entry_count(&settings))?;
        Error::check_at_least("words in the training texts", 1, self.entry_count(&settings))?;
        Ok(settings)
    }

    /// An upper bound on the entries in the matrix of all rows.
    pub fn entry_count(&self, settings: &Settings) -> usize {
        Block::ALL
            .into_iter()
            .filter(|&block| settings.uses(block))
            .map(|block| self.entry_counts[block as usize])
            .sum()
    }

    /// The matrix of `rows` under `settings`.
    pub fn matrix(&self, rows: &[usize], settings: &Settings, context: &Context<'_>) -> Result<SparseRows> {
        let scales = self.scales(settings);
        let build = |rows: &[usize]| {
            let (mut part, mut sums, mut used) = (SparseRows::new(scales.len())?, vec![0.0; scales.len()], Vec::new());
            for &row in rows {
                let read = self.corpus.entries(row);
                let read = read.filter_map(|(feature, value)| Some((self.column_of_feature[feature as usize]?, value)));
                let encoded = (self.columns.len() as u32..).zip(self.encoded.row(row).into_iter().copied());
                read.chain(encoded).filter(|&(column, _)| scales[column as usize] > 0.0).for_each(|(column, value)| {
                    if sums[column as usize] == 0.0 {
                        used.push(column);
                    }
                    sums[column as usize] += value;
                });
                used.sort_unstable();
                used.dedup();
                let take = |column: u32| (column, std::mem::take(&mut sums[column as usize]) * scales[column as usize]);
                part.push(used.drain(..).map(take))?;
            }
            Ok(part)
        };
        let mut matrix = SparseRows::new(scales.len())?;
        for wave in rows.chunks(ROWS_A_WAVE) {
            context.report("building features", matrix.nrows(), rows.len())?;
            let parts = wave.par_chunks(wave.len().div_ceil(rayon::current_num_threads())).map(build);
            parts.collect::<Result<Vec<_>>>()?.iter().try_for_each(|part| matrix.append(part))?;
        }
        Ok(matrix)
    }

    /// A matrix that was built under the settings `from`, as it would be under `to`, which must use no other block.
    pub fn reweighted(&self, matrix: &SparseRows, from: &Settings, to: &Settings) -> Result<SparseRows> {
        let ratios = Block::ALL.map(|block| (to.weight_of(block) / from.weight_of(block)).sqrt() as f32);
        let ratios: Vec<f32> = self.blocks().map(|block| ratios[block as usize]).collect();
        let mut reweighted = SparseRows::new(matrix.ncols())?;
        for row in matrix.rows() {
            let entries = row.entries().map(|(column, value)| (column, value * ratios[column as usize]));
            reweighted.push(entries.filter(|&(_, value)| value != 0.0))?;
        }
        Ok(reweighted)
    }

    /// Folds the scaling and centring into `weights`, outputs by columns, which were fitted under `settings`.
    pub fn unscale(&self, weights: ArrayView2<'_, f32>, biases: &[f64], settings: &Settings) -> Unscaled {
        let custom_scale = self.block_scale(Block::Custom, settings);
        let mut weights = weights.t().to_owned();
        for ((mut weights, scale), block) in weights.outer_iter_mut().zip(self.scales(settings)).zip(self.blocks()) {
            weights *= if block == Block::Custom && scale > 0.0 { scale / custom_scale } else { scale };
        }
        let encoder_weights = weights.slice(s![self.columns.len().., ..]).to_owned();
        let centring = encoder_weights.columns().into_iter().map(|weights| (&weights * &self.encoded_means).sum());
        let biases = biases.iter().zip(centring).map(|(bias, shift)| bias - f64::from(shift)).collect();
        let keys = self.columns.iter().map(|column| column.key).collect();
        let weights = weights.slice_move(s![..self.columns.len(), ..]);
        Unscaled { linear: Linear { keys, weights, encoder_weights, biases }, custom_scale }
    }

    pub fn teach_common_words(&self, weights: &mut Weights) {
        self.corpus.teach_common_words(self.columns.len() / COLUMNS_A_WORD, weights);
    }

    /// The block of each column.
    fn blocks(&self) -> impl Iterator<Item = Block> {
        self.columns.iter().map(|column| column.block).chain(std::iter::repeat_n(Block::Encoder, self.encoded.ncols()))
    }

    /// What multiplies each column.
    fn scales(&self, settings: &Settings) -> Vec<f32> {
        let of_block = Block::ALL.map(|block| self.block_scale(block, settings));
        let rarities = self.columns.iter().map(|column| column.rarity).chain(std::iter::repeat(1.0));
        self.blocks().zip(rarities).map(|(block, rarity)| rarity * of_block[block as usize]).collect()
    }

    fn block_scale(&self, block: Block, settings: &Settings) -> f32 {
        if settings.uses(block) {
            (settings.weight_of(block) / self.energies[block as usize]).sqrt() as f32
        } else {
            0.0
        }
    }
}
