use crate::kernels::Terms;

pub(crate) fn has_byte_products() -> bool {
    false
}

pub(in crate::kernels) fn multiply<S, T>(_: S, _: Terms, _: &mut T) -> bool {
    false
}
