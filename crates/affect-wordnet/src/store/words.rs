use super::column::{Bytes, Column};

/// A set of words that numbers them. They lie in the order of their hash buckets, so the set is its own hash table.
#[derive(Clone, Default)]
pub(crate) struct Words {
    pub(super) text: Bytes,
    pub(super) starts: Column,
    pub(super) buckets: Column,
}

impl Words {
    pub(crate) fn new(mut words: Vec<&str>) -> Self {
        words.sort_unstable();
        words.dedup();
        let bucket_count = words.len() as u32 + 1;
        words.sort_by_cached_key(|word| bucket(word.as_bytes(), bucket_count));
        let mut sizes = vec![0; bucket_count as usize];
        for word in &words {
            sizes[bucket(word.as_bytes(), bucket_count) as usize] += 1;
        }
        Self {
            text: words.concat().into_bytes().into(),
            starts: Column::starts(words.iter().map(|word| word.len())),
            buckets: Column::starts(sizes),
        }
    }

    pub(crate) fn len(&self) -> u32 {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn find(&self, word: &[u8]) -> Option<u32> {
        self.buckets.range(bucket(word, self.buckets.len() - 1)).find(|&id| self.bytes(id) == word)
    }

    pub(crate) fn get(&self, id: u32) -> &str {
        str::from_utf8(self.bytes(id)).expect("words were stored whole")
    }

    #[inline]
    fn bytes(&self, id: u32) -> &[u8] {
        let range = self.starts.range(id);
        &self.text[range.start as usize..range.end as usize]
    }
}

/// FNV-1a, mixed and scaled to `count`. The pack's layout depends on it, so it cannot be a library's hash.
#[inline]
fn bucket(word: &[u8], count: u32) -> u32 {
    let hash = word.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    ((u64::from(hash.wrapping_mul(0x9e37_79b9)) * u64::from(count)) >> 32) as u32
}
