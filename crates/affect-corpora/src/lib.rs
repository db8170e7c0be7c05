//! Readers for emotion corpora and for tables as people save them.
