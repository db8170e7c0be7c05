use serde::{Deserialize, Serialize};

use super::Block;

/// The name of a feature, as a 64-bit hash: FNV-1a over text, with a rotation that mixes in whole numbers.
///
/// Saved models hold keys, so the hash and all that is fed to it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(#[serde(with = "fixed_width")] u64);

impl Key {
    /// The start of every key in `block`.
    pub const fn new(block: Block) -> Self {
        Self(0xcbf2_9ce4_8422_2325).number(block as u64)
    }

    /// The key of a word as it is spelt.
    #[inline]
    pub fn word(spelling: &str) -> Self {
        Self::new(Block::Words).text(spelling)
    }

    #[inline]
    pub fn text(self, text: &str) -> Self {
        text.bytes().fold(self, Self::byte)
    }

    #[inline]
    fn byte(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }

    pub const fn number(self, number: u64) -> Self {
        Self((self.0.rotate_left(29) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline]
    pub fn then(self, next: Self) -> Self {
        self.number(next.0)
    }

    /// Which of `count` equal stretches of all keys this one lies in.
    #[inline]
    pub fn bucket(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    /// Another key for what stands under a negation, and the same key otherwise.
    #[inline]
    pub fn negated(self, negated: bool) -> Self {
        if negated { self.number(u64::MAX) } else { self }
    }
}

/// A hash has no leading zeros for a variable-length integer to save, so eight bytes are smaller and quicker.
mod fixed_width {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(hash: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        hash.to_le_bytes().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        <[u8; 8]>::deserialize(deserializer).map(u64::from_le_bytes)
    }
}
