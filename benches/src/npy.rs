//! NumPy's `.npy` files, with errors that name the file.

use std::path::Path;

use affect_core::ndarray::{Array, Dimension};
use anyhow::{Result, anyhow};
use ndarray_npy::{ReadableElement, WritableElement};

/// Reads an array in either memory order.
pub fn read<T: ReadableElement, D: Dimension>(path: &Path) -> Result<Array<T, D>> {
    let element = std::any::type_name::<T>();
    ndarray_npy::read_npy(path)
        .map_err(|cause| anyhow!("cannot read {} as an array of {element}: {cause}", path.display()))
}

/// Writes an array.
pub fn write<T: WritableElement, D: Dimension>(path: &Path, array: &Array<T, D>) -> Result<()> {
    ndarray_npy::write_npy(path, array).map_err(|cause| anyhow!("cannot write {}: {cause}", path.display()))
}
