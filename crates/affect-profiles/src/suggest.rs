//! Which rows to label next.

use affect_ahc_glr::Agglomerative;
use affect_core::ndarray::{Array1, Array2, ArrayView1, Axis, aview1, s};
use affect_core::{Context, Error, Groups, Prediction, Result, Rows, Select};

/// The most rows to suggest at once. Labels teach most when they are asked for a few dozen at a time.
pub const MAX_SUGGESTIONS: usize = 2_000;

/// The rows that are chosen among: the least sure ones, or an even sample to cluster.
const CANDIDATES: usize = 2 * MAX_SUGGESTIONS;

/// A candidate is as typical as it is like its nearest few among so many others.
const NEIGHBOURS: usize = 10;
const OTHERS: usize = 400;

/// How much less a row is worth once its class has had an even share of the suggestions: 1 + this many times.
const FATIGUE: f64 = 0.5;

/// The `count` rows whose labels would teach a model most, the best first, given its `predictions` and `priors`.
///
/// A row is worth as much as it is a close call, typical of the others, unlike those before it, and of a class that
/// has had few turns. Rows with no answer are left out. `features` gives those of some rows, and is called once.
///
/// # Errors
///
/// If `count` is above [`MAX_SUGGESTIONS`], or `features` fails or gives another number of rows.
pub fn unsure_rows<L>(
    predictions: &[Prediction<L>],
    priors: &[f64],
    count: usize,
    features: impl FnOnce(&[usize]) -> Result<Array2<f64>>,
) -> Result<Vec<usize>> {
    Error::check_at_most("suggestions", MAX_SUGGESTIONS, count)?;
    let leanings = aview1(priors).mapv(|prior| if prior > 0.0 { prior.sqrt().recip() } else { 0.0 });
    let mut calls = Vec::new();
    for (row, prediction) in predictions.iter().enumerate().filter(|(_, prediction)| prediction.has_evidence()) {
        Error::check_count("priors", prediction.probabilities().len(), priors.len())?;
        calls.push(Call::new(row, prediction, &leanings));
    }
    calls.sort_by(|a, b| b.doubt.total_cmp(&a.doubt));
    calls.truncate(CANDIDATES);
    if calls.is_empty() {
        return Ok(Vec::new());
    }
    let features = features(&Vec::from_iter(calls.iter().map(|call| call.row)))?;
    Error::check_count("rows of features", calls.len(), features.nrows())?;
    let directions = directions(&features);

    let worths = Array1::from_iter(calls.iter().map(|call| call.doubt)) * typicality(&directions);
    let mut nearest = Array1::<f32>::zeros(calls.len());
    let mut turns = vec![0.0; priors.len()];
    let turn = FATIGUE * priors.len() as f64 / count as f64;
    let mut left = Vec::from_iter(0..calls.len());
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let worth = |at: usize| worths[at] * f64::from(1.0 - nearest[at].powi(2)) / (1.0 + turns[calls[at].class]);
        let Some(best) = (0..left.len()).max_by(|&a, &b| worth(left[a]).total_cmp(&worth(left[b]))) else { break };
        let best = left.swap_remove(best);
        nearest.zip_mut_with(&directions.dot(&directions.row(best)), |nearest, &cosine| *nearest = nearest.max(cosine));
        turns[calls[best].class] += turn;
        chosen.push(calls[best].row);
    }
    Ok(chosen)
}

/// The middle row of each of `count` GLR clusters of `profiles`, the largest cluster's first.
///
/// These are the rows to label before there is any label.
///
/// ```
/// use affect_profiles::{Context, ndarray::array, typical_rows};
///
/// let profiles = array![[9.0], [0.0], [1.0], [10.0], [2.0], [11.0], [1.2]];
/// assert_eq!(typical_rows(&profiles, 2, &Context::new())?, [2, 3]);
/// # Ok::<(), affect_profiles::Error>(())
/// ```
///
/// # Errors
///
/// If `count` is above [`MAX_SUGGESTIONS`], a value is not finite, or `context` cancels the work.
pub fn typical_rows(profiles: &(impl Rows + ?Sized), count: usize, context: &Context<'_>) -> Result<Vec<usize>> {
    Error::check_at_most("suggestions", MAX_SUGGESTIONS, count)?;
    let profiles = profiles.as_matrix().to_dense()?;
    let rows = affect_core::spaced(profiles.nrows(), CANDIDATES);
    if count == 0 || rows.is_empty() {
        return Ok(Vec::new());
    }
    let points = profiles.select(Axis(0), &rows);
    let dendrogram = Agglomerative::new().dendrogram_with(&points, context)?;
    let mut clusters = Groups::new(&dendrogram.cut(count.min(rows.len()))?).members();
    clusters.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let middle = |members: &Vec<usize>| {
        let distances = centred(&points.select_rows(members)).pow2().sum_axis(Axis(1));
        (0..members.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).map(|at| rows[members[at]])
    };
    Ok(clusters.iter().filter_map(middle).collect())
}

/// How a model decides on a row when it leans towards rare classes.
struct Call {
    row: usize,
    class: usize,
    /// 1 less the lead of that class over the next.
    doubt: f64,
}

impl Call {
    fn new<L>(row: usize, prediction: &Prediction<L>, leanings: &Array1<f64>) -> Self {
        let leant = Array1::from_iter(prediction.probabilities().map(|(_, probability)| probability)) * leanings;
        let mut order = Vec::from_iter(0..leant.len());
        order.sort_by(|&a, &b| leant[b].total_cmp(&leant[a]));
        let second = order.get(1).map_or(0.0, |&class| leant[class]);
        Self { row, class: order[0], doubt: 1.0 - (leant[order[0]] - second) / leant.sum() }
    }
}

fn centred(rows: &Array2<f64>) -> Array2<f64> {
    rows - rows.sum_axis(Axis(0)) / rows.nrows() as f64
}

/// The rows from their centre, at unit length.
fn directions(features: &Array2<f64>) -> Array2<f32> {
    let mut directions = centred(features);
    for mut row in directions.outer_iter_mut() {
        row /= row.dot(&row).sqrt().max(f64::MIN_POSITIVE);
    }
    directions.mapv(|value| value as f32)
}

/// Above 0 for each row. An outlier is often a close call, but its label says little about other rows.
fn typicality(directions: &Array2<f32>) -> Array1<f64> {
    let others = directions.select(Axis(0), &affect_core::spaced(directions.nrows(), OTHERS));
    let of_row = |cosines: ArrayView1<'_, f32>| {
        let mut cosines = cosines.to_vec();
        cosines.sort_by(|a, b| b.total_cmp(a));
        // The nearest may be the row itself.
        let nearest = aview1(&cosines).slice_move(s![1..cosines.len().min(1 + NEIGHBOURS)]);
        f64::from(nearest.sum() / NEIGHBOURS as f32).max(0.01).sqrt()
    };
    directions.dot(&others.t()).outer_iter().map(of_row).collect()
}
