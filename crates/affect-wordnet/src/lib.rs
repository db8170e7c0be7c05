//! WordNet with lemmas, information content and word similarity, data included.
