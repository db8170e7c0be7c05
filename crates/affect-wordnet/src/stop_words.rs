/// English function words, in lower case and sorted: articles, pronouns, auxiliaries, prepositions, conjunctions
/// and their contractions. Definitions leave them out.
///
/// WordNet holds no function words, so looking one up finds a namesake: "in" is an inch, and "who" an agency.
#[rustfmt::skip]
pub const STOP_WORDS: &[&str] = &[
    "a", "about", "above", "across", "after", "again", "against", "ain't", "all", "along", "also", "although", "am",
    "among", "an", "and", "another", "any", "are", "aren't", "around", "as", "at", "be", "because", "been", "before",
    "being", "below", "between", "both", "but", "by", "can", "can't", "cannot", "could", "couldn't", "did", "didn't",
    "do", "does", "doesn't", "doing", "don't", "down", "during", "each", "either", "every", "few", "for", "from", "had",
    "hadn't", "has", "hasn't", "have", "haven't", "having", "he", "he'd", "he'll", "he's", "her", "here", "hers",
    "herself", "him", "himself", "his", "how", "i", "i'd", "i'll", "i'm", "i've", "if", "in", "into", "is", "isn't",
    "it", "it'll", "it's", "its", "itself", "just", "let's", "may", "me", "might", "mine", "more", "most", "must",
    "mustn't", "my", "myself", "neither", "no", "nor", "not", "of", "off", "on", "only", "onto", "or", "other", "our",
    "ours", "ourselves", "out", "over", "per", "shall", "she", "she'd", "she'll", "she's", "should", "shouldn't", "so",
    "some", "such", "than", "that", "that's", "the", "their", "theirs", "them", "themselves", "then", "there",
    "there's", "these", "they", "they'd", "they'll", "they're", "they've", "this", "those", "though", "through", "to",
    "too", "toward", "towards", "under", "unless", "until", "up", "upon", "us", "very", "via", "was", "wasn't", "we",
    "we'd", "we'll", "we're", "we've", "were", "weren't", "what", "what's", "when", "where", "whether", "which",
    "while", "who", "who's", "whom", "whose", "why", "will", "with", "within", "without", "won't", "would", "wouldn't",
    "you", "you'd", "you'll", "you're", "you've", "your", "yours", "yourself", "yourselves",
];
