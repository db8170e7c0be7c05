//! Exact agglomerative clustering under the generalized likelihood ratio.
