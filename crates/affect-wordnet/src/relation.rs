/// Declares each relation once, with the symbol that WordNet's data files give it.
macro_rules! relations {
    ($($(#[$doc:meta])* $name:ident = $symbol:literal,)*) => {
        /// How one synset or sense stands to another. Each example goes from the source to the target.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Relation {
            $($(#[$doc])* $name,)*
        }

        impl Relation {
            /// Every relation.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn from_symbol(symbol: &str) -> Option<Self> {
                match symbol {
                    $($symbol => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

relations! {
    /// What it is a kind of: dog to canine.
    Hypernym = "@",
    /// What it is an instance of: Einstein to physicist.
    InstanceHypernym = "@i",
    /// A kind of it: dog to poodle.
    Hyponym = "~",
    /// An instance of it: physicist to Einstein.
    InstanceHyponym = "~i",
    /// A group that it belongs to: dog to pack.
    MemberHolonym = "#m",
    /// What is made of it: flour to bread.
    SubstanceHolonym = "#s",
    /// What it is a part of: finger to hand.
    PartHolonym = "#p",
    /// A member of it: pack to dog.
    MemberMeronym = "%m",
    /// What it is made of: bread to flour.
    SubstanceMeronym = "%s",
    /// A part of it: hand to finger.
    PartMeronym = "%p",
    /// Between a noun and the adjectives for its values: weight to heavy, and back.
    Attribute = "=",
    /// What a verb implies: snore to sleep.
    Entailment = "*",
    /// What a verb brings about: kill to die.
    Cause = ">",
    /// Another sense of a verb that is close in meaning.
    VerbGroup = "$",
    /// Between an adjective and its satellites: wet to damp, and back.
    SimilarTo = "&",
    /// A looser likeness: happy to cheerful.
    AlsoSee = "^",
    /// The opposite word: happy to unhappy.
    Antonym = "!",
    /// A word of the same root: happy to happiness.
    Derivation = "+",
    /// The verb of a participle: elapsed to elapse.
    Participle = "<",
    /// The noun of an adjective or the adjective of an adverb: dental to tooth.
    Pertainym = "\\",
    /// The field that uses it: checkmate to chess.
    TopicDomain = ";c",
    /// The region that uses it: rugby to Britain.
    RegionDomain = ";r",
    /// Its register: nifty to colloquialism.
    UsageDomain = ";u",
    /// A term of the field.
    TopicMember = "-c",
    /// A term of the region.
    RegionMember = "-r",
    /// A term of the register.
    UsageMember = "-u",
}
