//! The sizes past which a WordNet folder or a file of counts is refused.

/// The largest file, in bytes: 128 MiB. The largest of WordNet 3.0 has 15 MB.
pub const MAX_FILE_BYTES: u64 = 1 << 27;

/// The most ancestors of one synset, itself included. Those of WordNet have a few dozen at most.
pub const MAX_ANCESTORS: usize = 250;
