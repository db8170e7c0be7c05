/// The eight statistics that turn a track of any length into features.
///
/// The variance is the population's, and quartiles are interpolated linearly, as NumPy's defaults are.
///
/// ```
/// use affect_signal::Statistics;
///
/// let statistics = Statistics::of(&[4.0, 1.0, 3.0, 2.0]).unwrap();
/// assert_eq!((statistics.mean, statistics.variance, statistics.upper_quartile), (2.5, 1.25, 3.25));
/// assert_eq!(Statistics::of(&[]), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The arithmetic mean.
    pub mean: f64,
    /// The greatest value.
    pub max: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value less the least.
    pub range: f64,
    /// The mean squared distance from the mean.
    pub variance: f64,
    /// The value with a quarter of the others above it.
    pub upper_quartile: f64,
    /// The value with a quarter of the others below it.
    pub lower_quartile: f64,
    /// The upper quartile less the lower.
    pub quartile_range: f64,
}

impl Statistics {
    /// How the names of features end, in the order of [`Self::to_array`].
    pub const NAMES: [&str; 8] = ["mean", "max", "min", "range", "var", "q_hi", "q_lo", "q_range"];

    /// The statistics of `values`, or `None` if there are none or one is not finite.
    pub fn of(values: &[f32]) -> Option<Self> {
        let count = values.len() as f64;
        // The sum of finite single-precision numbers cannot overflow in double precision.
        let mean = Some(sum(values, |value| value) / count).filter(|mean| mean.is_finite())?;
        let variance = sum(values, |value| (value - mean) * (value - mean)) / count;
        let [min, lower_quartile, upper_quartile, max] = extremes_and_quartiles(values);
        let (range, quartile_range) = (max - min, upper_quartile - lower_quartile);
        Some(Self { mean, max, min, range, variance, upper_quartile, lower_quartile, quartile_range })
    }

    /// The statistics in the order of the fields.
    pub fn to_array(self) -> [f64; 8] {
        let Self { mean, max, min, range, variance, upper_quartile, lower_quartile, quartile_range } = self;
        [mean, max, min, range, variance, upper_quartile, lower_quartile, quartile_range]
    }
}

/// The sum of `term` over `values`, in independent parts that can be added at once.
fn sum(values: &[f32], term: impl Fn(f64) -> f64) -> f64 {
    let (groups, rest) = values.as_chunks::<8>();
    let parts = groups.iter().fold([0.0; 8], |parts, group| std::array::from_fn(|i| parts[i] + term(group[i].into())));
    parts.into_iter().chain(rest.iter().map(|&value| term(value.into()))).sum()
}

/// The least, the lower quartile, the upper quartile and the greatest of `values`, which are not empty.
fn extremes_and_quartiles(values: &[f32]) -> [f64; 4] {
    // With the magnitude of a negative float inverted, its bits order as an integer, which compares faster.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let value = |key: i32| f64::from(f32::from_bits(flip(key).cast_unsigned()));
    let mut keys: Vec<_> = values.iter().map(|value| flip(value.to_bits().cast_signed())).collect();
    let (least, greatest) = keys.iter().fold((i32::MAX, i32::MIN), |(low, high), &key| (low.min(key), high.max(key)));

    // The second selection need not look under the first one's rank.
    let mut settled = 0;
    let [lower, upper] = [1, 3].map(|quarters| {
        let position = quarters * (values.len() - 1);
        let (_, &mut below, higher) = keys[settled..].select_nth_unstable(position / 4 - settled);
        let above = higher.iter().fold(greatest, |least, &key| least.min(key));
        settled = position / 4;
        value(below) + (value(above) - value(below)) * (position % 4) as f64 / 4.0
    });
    [value(least), lower, upper, value(greatest)]
}
