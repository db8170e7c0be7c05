//! Reads a list of bytes at once. Serde's own way takes them one by one, which is slow for megabytes.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, SeqAccess, Visitor};

pub(crate) trait Byte: DeserializeOwned {
    fn from_bits(bits: u8) -> Self;
}

impl Byte for u8 {
    fn from_bits(bits: u8) -> Self {
        bits
    }
}

impl Byte for i8 {
    fn from_bits(bits: u8) -> Self {
        bits.cast_signed()
    }
}

/// In a model file a list of bytes is also a byte string. A format that tells the two apart gives the list.
pub(crate) fn byte_string<'de, D: Deserializer<'de>, T: Byte>(deserializer: D) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_byte_buf(Bytes(PhantomData))
}

struct Bytes<T>(PhantomData<T>);

impl<'de, T: Byte> Visitor<'de> for Bytes<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of bytes")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<T>, E> {
        Ok(bytes.iter().map(|&bits| T::from_bits(bits)).collect())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_bytes_is_read_back_from_postcard_and_from_json() {
        let list = vec![-128_i8, -1, 0, 127];
        let bytes = postcard::to_stdvec(&list).unwrap();
        assert_eq!(byte_string::<_, i8>(&mut postcard::Deserializer::from_bytes(&bytes)).unwrap(), list);
        assert_eq!(byte_string::<_, i8>(serde_json::to_value(&list).unwrap()).unwrap(), list);
    }
}
