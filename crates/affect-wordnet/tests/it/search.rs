//! The fast ways to Jiang-Conrath distances, held to the formula and to full scans.

use affect_wordnet::{Lemma, Pos, Prepared, Similarity, WordNet};
use approx::assert_abs_diff_eq;

use crate::measures::unsmoothed;

fn both_kinds_of_counts() -> [Similarity; 2] {
    [Similarity::new(WordNet::bundled()), unsmoothed(WordNet::bundled())]
}

/// Frequent lemmas, which have many senses and near neighbours, and rare ones, which have no counts.
fn sample() -> Vec<Lemma<'static>> {
    let all = || Pos::ALL.iter().flat_map(|&pos| WordNet::bundled().all_lemmas(pos));
    all().filter(|lemma| lemma.count() > 30).step_by(8).chain(all().step_by(2_000)).collect()
}

fn by_the_formula(similarity: &Similarity, a: Lemma<'_>, b: Lemma<'_>) -> Option<f64> {
    let content = similarity.information_content();
    let pairs = a.synsets().flat_map(|a| b.synsets().map(move |b| (a, b)));
    let distances = pairs.filter_map(|(a, b)| {
        if a == b { Some(0.0) } else { Some(content.get(a)? + content.get(b)? - 2.0 * similarity.resnik(a, b)?) }
    });
    distances.reduce(f64::min)
}

#[test]
fn the_distance_of_words_is_the_least_over_their_senses() {
    let words = sample();
    for similarity in both_kinds_of_counts() {
        for (&a, &b) in words.iter().flat_map(|a| words.iter().step_by(3).map(move |b| (a, b))) {
            let distance = similarity.jiang_conrath_distance(a, b);
            assert_eq!(distance, similarity.prepare(a).distance(&similarity.prepare(b)));
            assert_abs_diff_eq!(
                distance.unwrap_or(-1.0),
                by_the_formula(&similarity, a, b).unwrap_or(-1.0),
                epsilon = 1e-12
            );
        }
    }
}

#[test]
fn pairs_under_a_limit_are_those_of_a_full_scan() {
    let words = [sample(), sample()[..5].to_vec()].concat();
    for similarity in both_kinds_of_counts() {
        let prepared: Vec<_> = words.iter().map(|word| similarity.prepare(word)).collect();
        let all = (0..words.len()).flat_map(|a| (a + 1..words.len()).map(move |b| (a, b)));
        let scan: Vec<_> = all.filter_map(|(a, b)| Some((a, b, prepared[a].distance(&prepared[b])?))).collect();
        // The third limit is a distance that occurs, which is not under itself.
        for limit in [0.0, 1.82, scan[0].2, f64::INFINITY] {
            let found: Vec<_> = similarity.pairs_under(&words, limit).collect();
            let expected = scan.iter().copied().filter(|pair| pair.2 < limit);
            assert!(found.iter().map(|pair| (pair.first, pair.second, pair.distance)).eq(expected));
            assert!(Prepared::pairs_under(&prepared, limit).eq(found));
        }
    }
}

#[test]
fn the_nearest_words_are_those_of_a_full_scan() {
    let wordnet = WordNet::bundled();
    for similarity in both_kinds_of_counts() {
        for (word, pos) in
            [("anger", Pos::Noun), ("aardvark", Pos::Noun), ("weep", Pos::Verb), ("glad", Pos::Adjective)]
        {
            let word = wordnet.lookup(word, pos).unwrap();
            let distance = |other| similarity.jiang_conrath_distance(word, other);
            let mut scan: Vec<f64> = wordnet.all_lemmas(pos).filter_map(distance).collect();
            scan.sort_by(f64::total_cmp);
            scan.truncate(3_000);
            let found: Vec<_> = similarity.nearest(word).take(3_000).collect();
            assert_eq!(found.len(), scan.len());
            for ((lemma, found), expected) in found.into_iter().zip(scan) {
                assert_abs_diff_eq!(found, expected, epsilon = 1e-12);
                assert_abs_diff_eq!(found, distance(lemma).unwrap(), epsilon = 1e-12);
            }
        }
    }
}

#[test]
fn remembered_words_give_the_distances_of_fresh_ones_even_when_too_many_to_remember() {
    let similarity = Similarity::new(WordNet::bundled());
    let run = similarity.prepare("run");
    let words: Vec<_> = WordNet::bundled().all_lemmas(Pos::Noun).take(40_000).map(Lemma::as_str).collect();
    for &word in words.iter().chain(&words[..2_000]) {
        assert_eq!(similarity.jiang_conrath_distance(word, "run"), similarity.prepare(word).distance(&run));
        let verb = (word, Pos::Verb);
        assert_eq!(similarity.jiang_conrath_distance(verb, "run"), similarity.prepare(verb).distance(&run));
    }
}
