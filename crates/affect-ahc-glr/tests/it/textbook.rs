//! The plain twin: the cost from the rows themselves, and every pair tried at every step.

use std::collections::{BTreeMap, HashMap};

use affect_ahc_glr::ndarray::{Array1, Array2, Axis};
use affect_ahc_glr::{Covariance, Dendrogram, Groups};

#[derive(Clone, Copy, Debug)]
pub enum Regulariser {
    Default,
    Ridge(f64),
    Prior(f64),
}

pub struct Textbook<'a> {
    pub x: &'a Array2<f64>,
    pub regulariser: Regulariser,
    pub covariance: Covariance,
}

impl Textbook<'_> {
    fn score(&self, rows: &[usize], variances: &Array1<f64>) -> f64 {
        let (points, n) = (self.x.select(Axis(0), rows), rows.len() as f64);
        let centred = &points - &points.mean_axis(Axis(0)).unwrap();
        let mut scatter = centred.t().dot(&centred);
        if self.covariance == Covariance::Diagonal {
            scatter = Array2::from_diag(&scatter.diag());
        }
        let variances = Array2::from_diag(variances);
        match self.regulariser {
            Regulariser::Default => n * log_determinant(scatter / n + variances * 0.1),
            Regulariser::Ridge(ridge) => n * log_determinant(scatter / n + Array2::<f64>::eye(self.x.ncols()) * ridge),
            Regulariser::Prior(nu) => {
                (n + nu) * (log_determinant((scatter + &variances * nu) / (n + nu)) - log_determinant(variances))
            }
        }
    }

    /// Checks that each merge has the right cost and size, and that no pair was cheaper but for a tie.
    pub fn check(&self, leaves: &Groups, dendrogram: &Dendrogram) {
        let variances = self.x.var_axis(Axis(0), 0.0).mapv(|variance| if variance > 1e-25 { variance } else { 1.0 });
        let score = |rows: &[usize]| self.score(rows, &variances);
        let mut live: BTreeMap<usize, (Vec<usize>, f64, usize)> = BTreeMap::new();
        live.extend(leaves.members().into_iter().map(|rows| (rows.clone(), score(&rows), 1)).enumerate());
        let mut costs = HashMap::new();

        assert_eq!(dendrogram.leaf_count(), leaves.count());
        for (step, merge) in dendrogram.merges().iter().enumerate() {
            let mut least = f64::INFINITY;
            for (&newer, (b, b_score, _)) in &live {
                for (&older, (a, a_score, _)) in live.range(..newer) {
                    let cost = || (score(&[&a[..], b].concat()) - a_score - b_score) / 2.0;
                    least = least.min(*costs.entry((older, newer)).or_insert_with(cost));
                }
            }
            let [(a, _, a_leaves), (b, _, b_leaves)] = [merge.left, merge.right].map(|id| live.remove(&id).unwrap());
            let (rows, cost) = ([a, b].concat(), costs[&(merge.left, merge.right)]);
            let tolerance = 1e-9 * rows.len() as f64 + 1e-7 * cost.abs();
            let identical = rows.iter().all(|&row| self.x.row(row) == self.x.row(rows[0]));
            assert!((merge.cost - cost).abs() <= tolerance, "merge {step} costs {cost}, not {}", merge.cost);
            assert!(identical || cost <= least + tolerance, "merge {step} costs {cost}, but another costs {least}");
            assert_eq!(merge.size, a_leaves + b_leaves);
            live.insert(leaves.count() + step, (rows.clone(), score(&rows), merge.size));
        }
    }
}

/// By Gaussian elimination, which needs no pivoting on a positive definite matrix.
fn log_determinant(mut matrix: Array2<f64>) -> f64 {
    let order = matrix.nrows();
    for pivot in 0..order {
        for row in pivot + 1..order {
            let factor = matrix[[row, pivot]] / matrix[[pivot, pivot]];
            (pivot..order).for_each(|column| matrix[[row, column]] -= factor * matrix[[pivot, column]]);
        }
    }
    matrix.diag().iter().map(|pivot| pivot.ln()).sum()
}
