//! What is known of the older partners of one owner.

use crate::screen::{Candidate, Forest, Page, Screen, Shortlist};

/// The cheapest few partners in each pool, and where each pool's list broke off. Most are never needed, so they are
/// not sorted.
#[derive(Clone, Default)]
pub(super) struct Agenda {
    lines: Vec<Line>,
}

/// A [`Candidate`] or a [`Page`], in 16 bytes.
#[derive(Clone, Copy)]
struct Line {
    cost: f64,
    partner: u32,
    /// 0 for a candidate. For the page that follows one, its pool and then one byte for its length.
    page: u32,
}

/// What is taken off an [`Agenda`].
pub(super) enum Item {
    Partner,
    Page { pool: usize, page: Page },
}

impl Agenda {
    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    pub(super) fn add(&mut self, pool: usize, shortlist: &Shortlist) {
        let line = |Candidate { cost, partner }, page: usize| Line { cost, partner: partner as u32, page: page as u32 };
        self.lines.extend(shortlist.candidates().iter().map(|&candidate| line(candidate, 0)));
        if let Some(Page { after, length }) = shortlist.next_page() {
            self.lines.push(line(after, pool << 8 | usize::from(length)));
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.lines.extend_from_slice(&other.lines);
    }

    /// The best live partner, or the start of a page if that comes sooner. It is what [`take`](Self::take) gives next.
    pub(super) fn first(&mut self, forest: &Forest, screen: &impl Screen) -> Option<Candidate> {
        let is_open = |line: &Line| match line.page {
            0 => forest.is_live(line.partner as usize),
            page => screen.has_members(page as usize >> 8),
        };
        let mut first = self.least()?;
        if !is_open(&self.lines[first]) {
            self.lines.retain(is_open);
            first = self.least()?;
        }
        let candidate = self.lines[first].candidate();
        let last = self.lines.len() - 1;
        self.lines.swap(first, last);
        Some(candidate)
    }

    /// Where the first line is in the order of candidates. The costs alone nearly always decide, and quickly.
    fn least(&self) -> Option<usize> {
        let cost = self.lines.iter().map(|line| line.cost).reduce(|a, b| if a < b { a } else { b })?;
        let ties = self.lines.iter().enumerate().filter(|(_, line)| line.cost == cost);
        ties.min_by_key(|(_, line)| line.candidate().key()).map(|(index, _)| index)
    }

    pub(super) fn take(&mut self) -> Item {
        let line = self.lines.pop().expect("an owner on the heap has a first line");
        if line.page == 0 {
            return Item::Partner;
        }
        Item::Page { pool: line.page as usize >> 8, page: Page { after: line.candidate(), length: line.page as u8 } }
    }
}

impl Line {
    fn candidate(self) -> Candidate {
        Candidate { cost: self.cost, partner: self.partner as usize }
    }
}
