use affect_core::InstructionSet;
use approx::assert_abs_diff_eq;

use super::*;

fn dot(left: &[f32], right: &[f32]) -> f64 {
    left.iter().zip(right).map(|(&left, &right)| f64::from(left) * f64::from(right)).sum()
}

fn random(rng: &mut fastrand::Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| rng.f32() - 0.5).collect()
}

/// Rows whose sizes span twelve orders of magnitude.
fn rows_of_any_scale(rng: &mut fastrand::Rng, count: usize, depth: usize) -> Vec<f32> {
    let mut values = random(rng, count * depth);
    for row in values.chunks_exact_mut(depth) {
        let scale = 10_f32.powi(rng.i32(-6..6));
        row.iter_mut().for_each(|value| *value *= scale);
    }
    values
}

fn product(set: InstructionSet, terms: Terms, left: &[f32], right: &[f32], depth: usize) -> Vec<f32> {
    let columns = right.len() / depth;
    let mut sums = vec![f32::NAN; left.len() / depth * columns];
    let matrix = Matrix::new(right, &vec![0.0; columns], terms);
    matrix.multiply(set.level(), Strided::dense(left, depth), Output::Replace, &mut sums);
    sums
}

/// `tolerance` is a share of the product of the two vectors' lengths.
#[track_caller]
fn assert_equals_plain_sums(terms: Terms, left: &[f32], right: &[f32], depth: usize, tolerance: f64) {
    for set in InstructionSet::ALL {
        let cells = left.chunks(depth).flat_map(|row| right.chunks(depth).map(move |column| (row, column)));
        for ((row, column), sum) in cells.zip(product(set, terms, left, right, depth)) {
            let lengths = (dot(row, row) * dot(column, column)).sqrt();
            assert_abs_diff_eq!(f64::from(sum), dot(row, column), epsilon = tolerance * lengths);
        }
    }
}

#[test]
fn products_of_any_shape_equal_plain_sums() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..60 {
        let most = if case % 4 == 0 { 600 } else { 40 };
        let [rows, depth, columns] = [rng.usize(0..most), rng.usize(1..most), rng.usize(1..90)];
        let stride = rng.usize(1..2 * depth + 1);
        let [left, right, bias, start] =
            [rows * stride + depth, depth * columns, columns, rows * columns].map(|count| random(&mut rng, count));
        let left = Strided { values: &left, stride, rows };
        let matrix = Matrix::new(&right, &bias, Terms::Floats);
        let plain = |cell: usize| dot(left.row(cell / columns, depth), &right[cell % columns * depth..]) as f32;
        let expected = Vec::from_iter((0..start.len()).map(|cell| start[cell] + bias[cell % columns] + plain(cell)));
        for set in InstructionSet::ALL {
            let mut sums = start.clone();
            matrix.multiply(set.level(), left, Output::Add, &mut sums);
            assert_abs_diff_eq!(sums[..], expected[..], epsilon = 2e-5);
        }
    }
}

#[test]
fn products_of_pairs_of_any_shape_and_scale_are_close_to_plain_sums() {
    let mut rng = fastrand::Rng::with_seed(4);
    for case in 0..40 {
        let depth = rng.usize(1..if case % 4 == 0 { 1_500 } else { 40 });
        let [left, right] = [rng.usize(..30), rng.usize(1..40)].map(|count| rows_of_any_scale(&mut rng, count, depth));
        // Independent rounding errors add up to a few units of the scaled vectors, at any depth.
        assert_equals_plain_sums(Terms::Pairs, &left, &right, depth, 1e-4);
    }
}

#[test]
fn parallel_vectors_lone_outliers_and_zeros_do_not_overflow_pairs() {
    let spike = |height| std::array::from_fn::<f32, 64, _>(|at| if at == 40 { height } else { 0.0 });
    let vectors = [[3.0; 64], [-3.0; 64], [0.0; 64], spike(1e9), spike(-1e9)];
    // Equal values all round one way, by up to √64 / 2 units on each side.
    assert_equals_plain_sums(Terms::Pairs, vectors.as_flattened(), vectors.as_flattened(), 64, 2.5e-4);
}

#[test]
fn products_of_bytes_are_close_to_plain_sums_and_the_same_on_every_instruction_set() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..12 {
        let depth = 128 * rng.usize(1..9);
        let [rows, columns] = [rng.usize(..110), rng.usize(20..90)];
        let left = rows_of_any_scale(&mut rng, rows, depth);
        let right = random(&mut rng, columns * depth);
        // A step is 1/40 of a typical value, so the two sides' errors have a deviation of 0.01 / √depth. Allow six.
        assert_equals_plain_sums(Terms::Bytes, &left, &right, depth, 0.06 / (depth as f64).sqrt());
        let [best, others @ ..] = InstructionSet::ALL.map(|set| product(set, Terms::Bytes, &left, &right, depth));
        assert!(others.iter().all(|other| *other == best));
    }
}

#[test]
fn an_outlier_in_any_place_or_an_offset_costs_bytes_no_more_than_its_share_of_the_length() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut left = random(&mut rng, 130 * 128);
    for place in 0..128 {
        left[place * 128 + place] = 20.0;
    }
    left[128 * 128..][..128].iter_mut().for_each(|value| *value += 2.0);
    left[129 * 128..].fill(0.0);
    // Unturned, a step would be four times as large as the bound assumes.
    assert_equals_plain_sums(Terms::Bytes, &left, &random(&mut rng, 64 * 128), 128, 0.045 / 128_f64.sqrt());
}

#[test]
fn a_value_that_is_not_finite_spoils_its_own_row_alone() {
    let right = random(&mut fastrand::Rng::with_seed(8), 256);
    for terms in [Terms::Floats, Terms::Pairs, Terms::Bytes] {
        for (place, fault) in [(0, f32::NAN), (77, f32::INFINITY), (255, f32::NAN)] {
            let mut left = [1.0; 512];
            left[place] = fault;
            for set in InstructionSet::ALL {
                let sums = product(set, terms, &left, &right, 256);
                assert!(!sums[0].is_finite() && sums[1].is_finite(), "{terms:?}, {place}: {sums:?}");
            }
        }
    }
}
