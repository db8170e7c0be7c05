//! Principal component analysis and principal feature analysis.
