//! The merge core, at several widths and on each instruction set.

use affect_ahc_glr::{Agglomerative, Covariance, InstructionSet};
use affect_benches::points::mixture;
use criterion::{BenchmarkId, Criterion, SamplingMode};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("glr");
    group.sampling_mode(SamplingMode::Flat);
    let mut bench = |name: &str, clustering: Agglomerative, rows: usize, width: usize| {
        group.bench_function(BenchmarkId::new(name, format!("{rows}x{width}")), |bencher| {
            let (points, _) = mixture(rows, width, 12);
            bencher.iter(|| clustering.dendrogram(&points).expect("the points are usable"));
        });
    };
    for (rows, width) in [(600, 20), (4_325, 2), (4_325, 8), (4_325, 20), (43_250, 20), (400, 384), (2_000, 384)] {
        bench("best", Agglomerative::new(), rows, width);
    }
    bench("avx2", Agglomerative::new().instruction_set(InstructionSet::Avx2), 4_325, 20);
    bench("portable", Agglomerative::new().instruction_set(InstructionSet::Portable), 4_325, 20);
    bench("prior", Agglomerative::new().prior(22.0), 4_325, 20);
    bench("diagonal", Agglomerative::new().covariance(Covariance::Diagonal), 4_325, 20);
    group.finish();
    criterion.final_summary();
}
