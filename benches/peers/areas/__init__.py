"""One module for each area, found by its file name.

Each has `compare(bench)`, which yields rows, and may have `tenfold(bench)`, which yields the rows that only
`--tenfold` asks for.
"""
