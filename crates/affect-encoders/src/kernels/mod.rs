//! The vectorised arithmetic of a transformer.
//!
//! Every kernel computes a row by the same operations in the same order, whatever rows lie around it. That is why
//! features do not depend on the batch or the thread count.

mod attention;
mod bytes;
mod dot_products;
mod layout;
mod pairs;
mod product;
mod rowwise;
mod tile;

pub(crate) use attention::{Head, HeadScratch};
pub(crate) use bytes::fits_bytes;
pub(crate) use dot_products::has_byte_products;
pub(crate) use layout::Strided;
pub(crate) use product::{Matrix, Output, TILE_ROWS};
pub(crate) use rowwise::layer_norm;
pub(crate) use tile::Terms;
