"""Times our kernels beside the fastest peers. `benches/compare` runs this package."""
