/// Each page that runs out is followed by one twice as long, up to this length.
const MAX_LENGTH: u8 = 128;

/// A partner for some owner, and the cost of merging the two or a lower bound on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) cost: f64,
    pub(crate) partner: usize,
}

impl Candidate {
    /// Comes before any other.
    const FIRST: Self = Self { cost: f64::NEG_INFINITY, partner: usize::MAX };

    /// Comes after any other.
    const LAST: Self = Self { cost: f64::INFINITY, partner: 0 };

    /// Cheapest first. A tie goes to the newer partner, so that tied owners do not all list the same few.
    pub(crate) fn key(&self) -> u128 {
        u128::from(sortable(self.cost)) << 64 | !self.partner as u128
    }

    fn precedes(&self, other: &Self) -> bool {
        self.key() < other.key()
    }
}

/// An integer that sorts as [`f64::total_cmp`] does.
#[inline]
pub(crate) fn sortable(cost: f64) -> u64 {
    let bits = cost.to_bits();
    bits ^ ((bits.cast_signed() >> 63).cast_unsigned() | 1 << 63)
}

pub(crate) fn from_sortable(key: u64) -> f64 {
    f64::from_bits(key ^ ((!key.cast_signed() >> 63).cast_unsigned() | 1 << 63))
}

/// Where a [`Shortlist`] starts among all the candidates, and about how many it should hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    /// Where the page before ended.
    pub(crate) after: Candidate,
    pub(crate) length: u8,
}

impl Page {
    pub(crate) fn first(length: u8) -> Self {
        Self { after: Candidate::FIRST, length }
    }
}

/// The best few candidates that were offered: one page of all of them. They are in no order.
#[derive(Debug)]
pub(crate) struct Shortlist {
    page: Page,
    best: Vec<Candidate>,
    /// Those that were left off come after this.
    end: Candidate,
}

impl Shortlist {
    pub(crate) fn new(page: Page) -> Self {
        Self { page, best: Vec::with_capacity(2 * usize::from(page.length)), end: Candidate::LAST }
    }

    /// Empties the list for another `page`.
    pub(crate) fn turn_to(&mut self, page: Page) {
        self.page = page;
        self.best.clear();
        self.end = Candidate::LAST;
    }

    pub(crate) fn page(&self) -> Page {
        self.page
    }

    /// The page that follows, unless there was room for all.
    pub(crate) fn next_page(&self) -> Option<Page> {
        let length = MAX_LENGTH.min(self.page.length.saturating_mul(2));
        (self.end != Candidate::LAST).then_some(Page { after: self.end, length })
    }

    pub(crate) fn candidates(&self) -> &[Candidate] {
        &self.best
    }

    /// No cost above this can get on the list.
    pub(crate) fn limit(&self) -> f64 {
        self.end.cost
    }

    /// Leaves costs above `limit` to the next page, unless that would leave no room for any.
    pub(crate) fn cap(&mut self, limit: f64) {
        if limit > self.page.after.cost {
            self.end_at(Candidate { cost: limit, ..Candidate::LAST });
        }
    }

    fn end_at(&mut self, end: Candidate) {
        if end.precedes(&self.end) {
            self.end = end;
            self.best.retain(|candidate| !end.precedes(candidate));
        }
    }

    #[inline]
    pub(crate) fn offer(&mut self, cost: f64, partner: usize) {
        let candidate = Candidate { cost, partner };
        if self.page.after.precedes(&candidate) && !self.end.precedes(&candidate) {
            self.best.push(candidate);
            if self.best.len() == 2 * usize::from(self.page.length) {
                self.halve();
            }
        }
    }

    #[cold]
    fn halve(&mut self) {
        let length = usize::from(self.page.length);
        self.end = *self.best.select_nth_unstable_by_key(length - 1, Candidate::key).1;
        self.best.truncate(length);
    }

    /// Takes in a list of the same page that was filled from other partners.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.end_at(other.end);
        for candidate in &other.best {
            self.offer(candidate.cost, candidate.partner);
        }
    }
}
