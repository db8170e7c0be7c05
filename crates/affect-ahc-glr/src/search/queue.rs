//! The lazy heap, after Müllner's generic algorithm, with the newer cluster owning each pair.
//!
//! An owner has an [`Agenda`] of its cheapest older partners, and waits on the heap under the first. A pair's cost
//! never changes and an owner only loses partners, so a stale key is still a lower bound. A pair whose bound reaches
//! the top of the heap goes back in with its true cost, and a true cost on top is the least of all.

use std::collections::BinaryHeap;
use std::ops::Range;

use rayon::prelude::*;

use super::agenda::{Agenda, Item};
use super::entry::{Entry, Kind};
use crate::screen::{Candidate, Forest, Page, Screen, Shortlist};
use crate::{Context, Result};

/// A cost this close to the lowest bound, for each row of the union, is the least but for rounding.
///
/// Taking it at once saves finding the true cost of every pair that it ties with.
const TIE: f64 = 1e-10;

/// How many true costs a merge may take before they count against [`Patience::Limited`]. It usually takes one.
const COSTS_PER_MERGE: usize = 8;

/// How many owners get their agendas between two reports of progress.
const BATCH: usize = 256;

/// From this many live clusters on, an owner's pools are worth scanning on several threads at once.
const SHARED_SCAN: usize = 2_000;

/// Whether to give up on a screen whose bounds are loose.
#[derive(PartialEq)]
pub(super) enum Patience {
    /// Give up once the true costs that led to no merge would have paid for starting again with another screen.
    Limited,
    Endless,
}

/// Merges the cheapest pair until `forest` is one tree, or `patience` runs out.
pub(super) fn merge(forest: &mut Forest, screen: impl Screen, patience: Patience, context: &Context<'_>) -> Result<()> {
    if forest.live_count() == 1 {
        return Ok(());
    }
    let mut queue = Queue {
        agendas: vec![Agenda::default(); 2 * forest.leaf_count() - 1],
        heap: BinaryHeap::with_capacity(forest.live_count()),
        next_purge: forest.live_count() - 1,
        threaded: rayon::current_num_threads() > 1,
        reader: Reader::new(),
        screen,
        forest,
    };
    // On a thread of the pool, sharing out a scan costs no more than a push onto that thread's deque.
    if queue.threaded { rayon::scope(|_| queue.run(patience, context)) } else { queue.run(patience, context) }
}

struct Queue<'a, S: Screen> {
    forest: &'a mut Forest,
    screen: S,
    reader: Reader<S>,
    /// By owner.
    agendas: Vec<Agenda>,
    heap: BinaryHeap<Entry>,
    /// The number of live clusters at which to clear the heap of dead owners.
    next_purge: usize,
    threaded: bool,
}

/// What one thread needs to read pages, kept from one owner to the next.
struct Reader<S: Screen> {
    scratch: S::Scratch,
    shortlist: Shortlist,
    draft: Agenda,
}

impl<S: Screen> Reader<S> {
    fn new() -> Self {
        Self { scratch: S::Scratch::default(), shortlist: Shortlist::new(Page::first(1)), draft: Agenda::default() }
    }

    /// Fills the shortlist with one page, and returns how many pairs that took.
    fn read(&mut self, screen: &S, forest: &Forest, owner: usize, pool: usize, page: Page) -> Result<usize> {
        self.shortlist.turn_to(page);
        screen.scan(forest, owner, pool, &mut self.shortlist, &mut self.scratch)
    }

    /// The first page of each of `pools`, and how many pairs they took.
    fn agenda(&mut self, screen: &S, forest: &Forest, owner: usize, pools: Range<usize>) -> Result<(Agenda, usize)> {
        self.draft.clear();
        let mut pairs = 0;
        for pool in pools.filter(|&pool| screen.has_members(pool)) {
            pairs += self.read(screen, forest, owner, pool, screen.first_page(pool))?;
            self.draft.add(pool, &self.shortlist);
        }
        Ok((self.draft.clone(), pairs))
    }
}

impl<S: Screen> Queue<'_, S> {
    fn run(&mut self, patience: Patience, context: &Context<'_>) -> Result<()> {
        self.start(context)?;
        let mut excused = self.forest.work.costs;
        while self.forest.live_count() > 1 {
            let costs = self.forest.work.costs;
            if patience == Patience::Limited && costs - excused > COSTS_PER_MERGE + self.forest.live_count() {
                break;
            }
            if self.step()? {
                excused = costs.min(excused + COSTS_PER_MERGE);
                context.report("clustering", self.forest.merges.len(), self.forest.leaf_count() - 1)?;
            }
        }
        Ok(())
    }

    fn start(&mut self, context: &Context<'_>) -> Result<()> {
        let owners: Vec<usize> = self.forest.live().map(|(id, _)| id).collect();
        for (batch, ids) in owners.chunks(BATCH).enumerate() {
            context.report("finding neighbours", batch * BATCH, owners.len())?;
            for &id in ids {
                self.screen.insert(id, &self.forest[id]);
            }
            let pools = 0..self.screen.pool_count();
            let agenda = |reader: &mut Reader<S>, &id| reader.agenda(&self.screen, self.forest, id, pools.clone());
            let agendas: Vec<_> = if self.threaded {
                ids.par_iter().map_init(Reader::new, agenda).collect()
            } else {
                ids.iter().map(|id| agenda(&mut self.reader, id)).collect()
            };
            for (&id, agenda) in ids.iter().zip(agendas) {
                self.adopt(id, agenda?);
            }
        }
        context.report("finding neighbours", owners.len(), owners.len())
    }

    /// Deals with the top of the heap, and says whether that was a merge.
    fn step(&mut self) -> Result<bool> {
        let entry = self.heap.pop().expect("each live pair is under some entry");
        let owner = entry.owner();
        let Candidate { mut cost, partner } = entry.candidate();
        if !self.forest.is_live(owner) {
            return Ok(false);
        }
        let is_pair = entry.kind() == Kind::TrueCost || self.advance(owner)?;
        if !is_pair || !self.forest.is_live(partner) {
            return Ok(false);
        }
        if entry.kind() == Kind::Bound {
            let bound = cost;
            self.forest.work.costs += 1;
            cost = self.screen.cost(self.forest, partner, owner)?;
            if cost - bound > TIE * (self.forest[owner].size + self.forest[partner].size) as f64 {
                self.heap.push(Entry::new(owner, Candidate { cost, partner }, Kind::TrueCost));
                return Ok(false);
            }
        }
        self.join(partner, owner, cost)?;
        Ok(true)
    }

    fn join(&mut self, older: usize, newer: usize, cost: f64) -> Result<()> {
        self.agendas[older] = Agenda::default();
        self.agendas[newer] = Agenda::default();
        let union = self.forest.merge(older, newer, cost);
        if self.forest.live_count() == 1 {
            return Ok(());
        }
        self.screen.replace([older, newer], union, &self.forest[union]);
        let agenda = self.agenda(union)?;
        self.adopt(union, agenda);
        // Now and then one pass clears the entries of dead owners, which saves popping each.
        if self.forest.live_count() <= self.next_purge {
            self.heap.retain(|entry| self.forest.is_live(entry.owner()));
            self.next_purge = self.forest.live_count() * 7 / 8;
        }
        Ok(())
    }

    /// The agenda of a new union, and how many pairs it took.
    fn agenda(&mut self, owner: usize) -> Result<(Agenda, usize)> {
        let pools = 0..self.screen.pool_count();
        if !self.threaded || self.forest.live_count() < SHARED_SCAN {
            return self.reader.agenda(&self.screen, self.forest, owner, pools);
        }
        let pools: Vec<usize> = pools.filter(|&pool| self.screen.has_members(pool)).collect();
        let part = |reader: &mut Reader<S>, pool| reader.agenda(&self.screen, self.forest, owner, pool..pool + 1);
        let parts: Vec<_> = pools.into_par_iter().map_init(Reader::new, part).collect::<Result<_>>()?;
        self.reader.draft.clear();
        for (part, _) in &parts {
            self.reader.draft.append(part);
        }
        Ok((self.reader.draft.clone(), parts.iter().map(|(_, pairs)| pairs).sum()))
    }

    fn adopt(&mut self, owner: usize, (agenda, pairs): (Agenda, usize)) {
        self.forest.work.bounds += pairs as u64;
        self.agendas[owner] = agenda;
        self.enqueue(owner);
    }

    /// Moves an owner past the line that was just popped, and says whether that was a partner rather than a page.
    fn advance(&mut self, owner: usize) -> Result<bool> {
        let item = self.agendas[owner].take();
        if let Item::Page { pool, page } = item {
            self.forest.work.bounds += self.reader.read(&self.screen, self.forest, owner, pool, page)? as u64;
            self.agendas[owner].add(pool, &self.reader.shortlist);
        }
        self.enqueue(owner);
        Ok(matches!(item, Item::Partner))
    }

    fn enqueue(&mut self, owner: usize) {
        if let Some(candidate) = self.agendas[owner].first(self.forest, &self.screen) {
            self.heap.push(Entry::new(owner, candidate, Kind::Bound));
        }
    }
}
