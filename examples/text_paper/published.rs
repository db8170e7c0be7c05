//! The figures of the paper: fractions in Tables 2 and 3, and per cent in Tables 4 and 5.

/// Table 1: the headlines of each emotion.
pub const CLASS_SIZES: [usize; 6] = [91, 42, 194, 441, 265, 219];

/// The values that α takes in Table 2, and β in Table 3.
pub const SWEPT: [f64; 6] = [0.45, 0.50, 0.55, 0.60, 0.65, 0.70];

/// Table 2: micro-F1, and then macro-F1, for each α at β = 0.45.
pub const BY_ALPHA: [[f64; 6]; 2] =
    [[0.4552, 0.4400, 0.4680, 0.4497, 0.4544, 0.4504], [0.3784, 0.3571, 0.3858, 0.3632, 0.3717, 0.3750]];

/// Table 3: micro-F1, and then macro-F1, for each β at α = 0.55.
pub const BY_BETA: [[f64; 6]; 2] =
    [[0.4680, 0.4704, 0.4552, 0.4760, 0.4576, 0.4744], [0.3858, 0.3888, 0.3711, 0.3954, 0.3689, 0.3906]];

/// Table 4: micro-F1, and macro precision, recall and F1, for E/P, U/P, WC/P and WC/D&R.
pub const SYSTEMS: [[f64; 4]; 4] = [
    [26.57, 44.56, 47.60, 48.57],
    [24.95, 39.09, 40.64, 40.83],
    [18.78, 38.20, 39.23, 39.50],
    [10.99, 38.11, 39.54, 39.70],
];

/// Table 5: macro precision, recall and F1 of earlier systems.
pub const EARLIER: [(&str, [f64; 3]); 8] = [
    ("WN-affect presence", [38.32, 1.54, 4.00]),
    ("LSA single word", [9.88, 66.72, 16.37]),
    ("LSA emotion synset", [9.20, 77.71, 13.38]),
    ("LSA all emotion words", [9.77, 90.22, 17.57]),
    ("NB trained on blogs", [12.04, 18.01, 13.22]),
    ("SWAT", [19.46, 8.61, 11.57]),
    ("UA", [17.94, 11.26, 9.51]),
    ("UPAR7", [27.60, 5.68, 8.71]),
];
