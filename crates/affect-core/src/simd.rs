use fearless_simd::Level;

/// The widest vector instructions that a kernel may use.
///
/// The default suits every program. The others let tests and benchmarks run what an older CPU would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// The best that this CPU has, found at run time.
    #[default]
    Best,
    /// AVX2 where the CPU has it, and otherwise the portable path.
    Avx2,
    /// Only what every CPU of the build's target has: SSE2 on x86-64, Neon on AArch64.
    Portable,
}

impl InstructionSet {
    /// Every choice, for a test to loop over.
    pub const ALL: [Self; 3] = [Self::Best, Self::Avx2, Self::Portable];

    /// The level to dispatch a kernel on.
    #[doc(hidden)]
    pub fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
            _ => Level::baseline(),
        }
    }
}
