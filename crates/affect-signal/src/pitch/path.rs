//! The choice of one candidate in each frame, by Viterbi's algorithm.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::Pitch;
use crate::frames::DEFAULT_HOP;
use crate::kernels::slices::ln;

/// The most voiced candidates in a frame. With the unvoiced one, these are Praat's 15.
const MAX_CANDIDATES: usize = 14;
/// The handicap of a candidate for each octave under the ceiling, which favours a pitch over its subharmonics.
const OCTAVE_COST: f32 = 0.01;
/// The cost of a change in pitch, for each octave, between frames 10 ms apart.
const OCTAVE_JUMP_COST: f32 = 0.35;
/// The cost of a change between voiced and unvoiced, between frames 10 ms apart.
const VOICING_CHANGE_COST: f32 = 0.14;
/// The unvoiced score from which a frame has no strength. At the default hop its candidates are never computed.
const SILENT_SCORE: f32 = 1.0 + 2.0 * VOICING_CHANGE_COST;

/// A pitch that a frame might have.
#[derive(Clone, Copy)]
pub struct Candidate {
    frequency: f32,
    /// The binary logarithm of the frequency.
    octave: f32,
    strength: f32,
    /// The score of the best path that ends here, less that of the best one that ends unvoiced in the same frame.
    lead: f32,
}

impl Candidate {
    #[inline(always)]
    pub fn new(frequency: f32, strength: f32) -> Self {
        Self { frequency, octave: LOG2_E * ln(frequency), strength, lead: 0.0 }
    }

    /// Boersma's equation 24, with octaves counted from the ceiling as Praat counts them.
    fn score(&self, ceiling_octave: f32) -> f32 {
        self.strength - OCTAVE_COST * (ceiling_octave - self.octave)
    }
}

#[derive(Clone, Default)]
struct Frame {
    unvoiced_score: f32,
    candidates: Range<usize>,
}

/// The costs of going from one frame to the next: Boersma's equation 27.
#[derive(Clone, Copy)]
struct Transitions {
    octave_jump: f32,
    voicing_change: f32,
}

impl Transitions {
    /// Into the first frame and out of the last.
    const FREE: Self = Self { octave_jump: 0.0, voicing_change: 0.0 };

    /// The score on reaching a candidate at the octave `to` from `from`. `None` is the unvoiced candidate.
    fn score(self, from: Option<&Candidate>, to: Option<f32>) -> f32 {
        match (from, to) {
            (None, None) => 0.0,
            (None, Some(_)) => -self.voicing_change,
            (Some(from), None) => from.lead - self.voicing_change,
            (Some(from), Some(octave)) => from.lead - self.octave_jump * (from.octave - octave).abs(),
        }
    }

    /// The best of the ways to reach `to`, and its score.
    fn best(self, previous: &[Candidate], to: Option<f32>) -> (Option<&Candidate>, f32) {
        let ways = previous.iter().map(|from| (Some(from), self.score(Some(from), to)));
        ways.fold((None, self.score(None, to)), |best, way| if way.1 > best.1 { way } else { best })
    }
}

/// The candidates of all frames.
pub struct Lattice {
    frames: Vec<Frame>,
    candidates: Vec<Candidate>,
    ceiling_octave: f32,
    transitions: Transitions,
}

impl Lattice {
    pub fn new(pitch: &Pitch, frames: usize) -> Self {
        let scale = DEFAULT_HOP as f32 / pitch.hop as f32;
        Self {
            frames: vec![Frame::default(); frames],
            candidates: Vec::with_capacity(4 * frames),
            ceiling_octave: pitch.ceiling.log2(),
            transitions: Transitions {
                octave_jump: scale * OCTAVE_JUMP_COST,
                voicing_change: scale * VOICING_CHANGE_COST,
            },
        }
    }

    /// Returns whether the frame could still be voiced.
    ///
    /// No candidate scores over 1, and a path that turns unvoiced for one frame pays for two changes at most. So a
    /// frame that is quiet enough is unvoiced whatever its candidates, and they need not be computed.
    pub fn set_unvoiced_score(&mut self, frame: usize, score: f32) -> bool {
        self.frames[frame].unvoiced_score = score;
        score < 1.0 + 2.0 * self.transitions.voicing_change
    }

    /// Gives `frame` the best of `candidates`. Frames must come in order.
    pub fn set_candidates(&mut self, frame: usize, candidates: &mut Vec<Candidate>) {
        if candidates.len() > MAX_CANDIDATES {
            candidates.sort_by(|a, b| b.score(self.ceiling_octave).total_cmp(&a.score(self.ceiling_octave)));
            candidates.truncate(MAX_CANDIDATES);
        }
        self.frames[frame].candidates = self.candidates.len()..self.candidates.len() + candidates.len();
        self.candidates.append(candidates);
    }

    /// The frequency, if any, and the strength of each frame on the path with the highest score.
    pub fn best_path(mut self) -> Vec<(Option<f32>, f32)> {
        self.score_paths();
        let mut path = Vec::with_capacity(self.frames.len());
        let (mut transitions, mut next) = (Transitions::FREE, None);
        for frame in self.frames.iter().rev() {
            let candidates = &self.candidates[frame.candidates.clone()];
            let (chosen, _) = transitions.best(candidates, next);
            path.push(match chosen {
                Some(chosen) => (Some(chosen.frequency), chosen.strength),
                None if frame.unvoiced_score >= SILENT_SCORE => (None, 0.0),
                None => (None, candidates.iter().map(|candidate| candidate.strength).fold(0.0, f32::max)),
            });
            (transitions, next) = (self.transitions, chosen.map(|chosen| chosen.octave));
        }
        path.reverse();
        path
    }

    /// Sets each candidate's lead. Leads stay small however long the clip, so single precision is enough.
    fn score_paths(&mut self) {
        let (mut transitions, mut previous) = (Transitions::FREE, 0..0);
        for frame in &self.frames {
            let (earlier, later) = self.candidates.split_at_mut(previous.end);
            let unvoiced = transitions.best(&earlier[previous.clone()], None).1 + frame.unvoiced_score;
            for candidate in &mut later[..frame.candidates.len()] {
                let (_, arrival) = transitions.best(&earlier[previous.clone()], Some(candidate.octave));
                candidate.lead = arrival + candidate.score(self.ceiling_octave) - unvoiced;
            }
            (transitions, previous) = (self.transitions, previous.end..previous.end + frame.candidates.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A frame's unvoiced score, and the frequency and strength of each candidate.
    type Choices = (f32, Vec<(f32, f32)>);

    /// The best score and path through `frames` after a frame with the pitch `previous`, by trying every path.
    fn exhaustive(frames: &[Choices], previous: Option<Option<f32>>) -> (f32, Vec<Option<f32>>) {
        let Some(((unvoiced, candidates), rest)) = frames.split_first() else { return (0.0, Vec::new()) };
        let voiced =
            candidates.iter().map(|&(hertz, strength)| (Some(hertz), strength - 0.01 * (600.0 / hertz).log2()));
        let paths = voiced.chain([(None, *unvoiced)]).map(|(pitch, score)| {
            let cost = match (previous, pitch) {
                (None, _) | (Some(None), None) => 0.0,
                (Some(Some(from)), Some(to)) => 0.35 * (from / to).log2().abs(),
                _ => 0.14,
            };
            let (later, path) = exhaustive(rest, Some(pitch));
            (score - cost + later, [&[pitch], &path[..]].concat())
        });
        paths.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    #[test]
    fn the_path_is_the_best_of_all_though_quiet_frames_get_no_candidates() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut choices = || {
                let candidates = (0..rng.usize(..4)).map(|_| (75.0 + 525.0 * rng.f32(), rng.f32().sqrt())).collect();
                (0.45 + 1.2 * rng.f32().powi(3), candidates)
            };
            let frames: Vec<Choices> = (0..6).map(|_| choices()).collect();
            let mut lattice = Lattice::new(&Pitch::new(), frames.len());
            for (frame, (unvoiced, candidates)) in frames.iter().enumerate() {
                if lattice.set_unvoiced_score(frame, *unvoiced) {
                    let candidates =
                        candidates.iter().map(|&(frequency, strength)| Candidate::new(frequency, strength));
                    lattice.set_candidates(frame, &mut candidates.collect());
                }
            }
            let path: Vec<_> = lattice.best_path().into_iter().map(|(frequency, _)| frequency).collect();
            assert_eq!(path, exhaustive(&frames, None).1);
        }
    }
}
