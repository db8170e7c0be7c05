use crate::kernels::{fits_bytes, has_byte_products};

/// In 8 bits the features of BERT-base, MPNet and Whisper-small, which are 768 wide, are off by 6 to 8% in places.
const WIDEST_IN_EIGHT_BITS: usize = 512;

/// The size of the numbers that an encoder's linear layers multiply.
///
/// Either runs on any CPU. An [`EncoderRecord`](crate::EncoderRecord) holds the choice, so a saved classifier gets the
/// features that it learnt from wherever it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Features differ from those of single precision by up to about 4% of their length, a cosine above 0.999.
    ///
    /// A model whose width is above 512, or no multiple of 128, takes 16 bits instead.
    EightBits,
    /// Features differ by up to 0.3% of their length. CPUs other than x86 use single precision, which is as fast there.
    SixteenBits,
}

impl Precision {
    /// Eight bits if this CPU has an instruction for their dot products, and otherwise sixteen.
    pub fn fastest() -> Self {
        if has_byte_products() { Self::EightBits } else { Self::SixteenBits }
    }

    /// This precision if a model of this `width` keeps its accuracy in it, and otherwise the next.
    pub(crate) fn for_model(self, width: usize) -> Self {
        if width <= WIDEST_IN_EIGHT_BITS { self.for_width(width) } else { Self::SixteenBits }
    }

    /// This precision if rows of `width` values can have it, and otherwise the next.
    pub(crate) fn for_width(self, width: usize) -> Self {
        if fits_bytes(width) { self } else { Self::SixteenBits }
    }
}
