//! What waits on the heap.

use crate::screen::{Candidate, from_sortable, sortable};

/// An owner and its candidate as one integer, which a heap can compare without a branch.
///
/// The greatest entry is the cheapest, then that of the oldest owner, then that of the newest partner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u128);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The first line of the owner's agenda.
    Bound,
    TrueCost,
}

impl Entry {
    pub(super) fn new(owner: usize, Candidate { cost, partner }: Candidate, kind: Kind) -> Self {
        let ids = u64::from(!(owner as u32)) << 32 | (partner as u64) << 1 | kind as u64;
        Self(u128::from(!sortable(cost)) << 64 | u128::from(ids))
    }

    pub(super) fn owner(self) -> usize {
        !((self.0 >> 32) as u32) as usize
    }

    pub(super) fn candidate(self) -> Candidate {
        Candidate { cost: from_sortable(!(self.0 >> 64) as u64), partner: self.0 as u32 as usize >> 1 }
    }

    pub(super) fn kind(self) -> Kind {
        if self.0 & 1 == Kind::Bound as u128 { Kind::Bound } else { Kind::TrueCost }
    }
}
