//! Linear and kernel SVMs, on each instruction set.

use affect_benches::points::mixture;
use affect_svm::prelude::*;
use affect_svm::{InstructionSet, KernelSvm, LinearSvm, Loss, Multiclass, SparseRows};
use criterion::{BenchmarkId, Criterion, SamplingMode};
use fastrand::Rng;

/// Rows shaped like GoEmotions' TF-IDF: 22 of 220,000 terms by Zipf's law, a few of which depend on the class.
fn texts() -> (SparseRows, Vec<u32>) {
    const TERMS: u32 = 220_000;
    let (mut rows, mut rng) = (SparseRows::new(TERMS as usize).expect("the width is allowed"), Rng::with_seed(0));
    let labels: Vec<u32> = (0..40_000).map(|row| row % 7).collect();
    for label in &labels {
        let term = |position| {
            let rank = f64::from(TERMS - 7).powf(rng.f64()) as u32;
            (if position < 4 { rank / 7 * 7 + label } else { rank }, (1.0 + (rank as f32).ln()) / 36.0)
        };
        rows.push((0..22).map(term)).expect("the terms are in range");
    }
    (rows, labels)
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("svm");
    group.sampling_mode(SamplingMode::Flat);
    let ((texts, emotions), (points, clusters)) = (texts(), mixture(4_325, 20, 15));
    for instruction_set in InstructionSet::ALL {
        let id = |work: &str| BenchmarkId::new(work, format!("{instruction_set:?}"));
        let linear = LinearSvm::new().c(1.6).bias(false).instruction_set(instruction_set);
        group.bench_function(id("linear"), |bencher| bencher.iter(|| linear.fit(&texts, &emotions).expect("fits")));
        let joy = Vec::from_iter(emotions.iter().map(|&emotion| emotion == 0));
        group.bench_function(id("linear, two classes"), |bencher| {
            bencher.iter(|| linear.fit(&texts, &joy).expect("fits"));
        });
        let rbf = KernelSvm::new().instruction_set(instruction_set);
        group.bench_function(id("rbf"), |bencher| {
            bencher.iter(|| rbf.fit(&points, &clusters).and_then(|model| model.scores(&points)).expect("fits"));
        });
    }
    group.bench_function("wide one-vs-one", |bencher| {
        let (narrow, labels) = mixture(1_400, 40, 8);
        let wide = narrow.dot(&mixture(4_000, 40, 1).0.t()).mapv(f64::tanh);
        let svm = LinearSvm::new().c(1.0 / 4_000.0).loss(Loss::Hinge).multiclass(Multiclass::OneVsOne);
        bencher.iter(|| svm.fit(&wide, &labels).expect("fits"));
    });
    group.finish();
    criterion.final_summary();
}
