//! WordNet's lookups, distances and searches.
//!
//! The bundled WordNet opens once in a process, so the `open` bench times a new process of `kernel` each round.

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use affect_benches::words::full_scan;
use affect_wordnet::{Pos, Similarity, WordNet};
use criterion::Criterion;

fn time_to_open() -> Duration {
    let output = Command::new(env!("CARGO_BIN_EXE_kernel")).args(["wordnet", "open", "dog"]).output();
    let output = String::from_utf8(output.expect("the kernel program runs").stdout).expect("it prints text");
    Duration::from_secs_f64(output.lines().last().and_then(|line| line.parse().ok()).expect("it prints its seconds"))
}

fn main() {
    let wordnet = WordNet::bundled();
    let similarity = Similarity::new(wordnet);
    let nouns: Vec<_> = wordnet.all_lemmas(Pos::Noun).take(30_000).collect();
    let common: Vec<_> = nouns.iter().filter(|noun| noun.count() > 0).map(|noun| (noun.as_str(), Pos::Noun)).collect();

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("wordnet");
    group.bench_function("information content", |bencher| bencher.iter(|| Similarity::new(wordnet)));
    group.bench_function("lemma", |bencher| {
        let mut words = common.iter().cycle();
        bencher.iter(|| words.next().and_then(|(word, _)| wordnet.lemma(word)));
    });
    group.bench_function("jiang-conrath of two words", |bencher| {
        let mut pairs = common.windows(2).cycle();
        bencher.iter(|| pairs.next().and_then(|pair| similarity.jiang_conrath_distance(pair[0], pair[1])));
    });
    group.bench_function("ten nearest words", |bencher| {
        bencher.iter(|| similarity.nearest(black_box("anger")).take(10).count());
    });
    for count in [3_000, 30_000] {
        group.bench_function(format!("pairs among {count} nouns"), |bencher| {
            bencher.iter(|| similarity.pairs_under(&nouns[..count], 1.82).count());
        });
    }
    group.bench_function("full scan of 3000 nouns", |bencher| {
        bencher.iter(|| full_scan(&similarity, &nouns[..3_000], 1.82));
    });

    // Starting a process takes far longer than what is timed in it, so a short measurement is already many rounds.
    group.warm_up_time(Duration::from_millis(2)).measurement_time(Duration::from_millis(20));
    group.bench_function("open", |bencher| bencher.iter_custom(|rounds| (0..rounds).map(|_| time_to_open()).sum()));
    group.finish();
    criterion.final_summary();
}
