//! What is known of English words, apart from any vocabulary.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::spelling;
use crate::words::hash;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Frequency {
    #[default]
    Rare,
    Familiar,
    Common,
}

/// The part that a word plays in the variants of a term, or in the evidence for one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    None,
    Of,
    The,
    And,
    Personal,
    Salt,
    /// Says that something is wrong with what comes before it: "liver *damage*".
    Disorder,
    GeneCue,
}

impl Role {
    pub(crate) fn is_grammar(self) -> bool {
        matches!(self, Self::Of | Self::The | Self::And)
    }
}

pub(crate) fn frequency(plain: &str) -> Frequency {
    static WORDS: LazyLock<FxHashMap<u64, Frequency>> = LazyLock::new(|| {
        let listed = |list: &'static str, frequency| list.lines().map(move |word| (hash(word.as_bytes()), frequency));
        let mut words = FxHashMap::with_capacity_and_hasher(50_000, Default::default());
        words.extend(listed(include_str!("../../../assets/concepts/familiar-words.txt"), Frequency::Familiar));
        words.extend(listed(include_str!("../../../assets/concepts/common-words.txt"), Frequency::Common));
        words
    });
    WORDS.get(&hash(plain.as_bytes())).copied().unwrap_or_default()
}

fn root(stem: &str) -> u64 {
    hash(spelling::root(stem).as_bytes())
}

/// The hash that a stem shares with its adjective and its synonyms, and its role.
pub(crate) fn class(stem: &str) -> (u64, Role) {
    static CLASSES: LazyLock<FxHashMap<u64, (u64, Role)>> = LazyLock::new(|| {
        let mut classes = FxHashMap::default();
        let lines = include_str!("../../../assets/concepts/word-classes.txt").lines();
        for (kind, words) in lines.filter_map(|line| line.split_once(": ")) {
            let stems: Vec<String> = words.split(' ').map(spelling::stem).collect();
            for stem in &stems {
                let (shared, role) = classes.entry(hash(stem.as_bytes())).or_insert((root(stem), Role::None));
                match kind {
                    "of" => *role = Role::Of,
                    "the" => *role = Role::The,
                    "and" => *role = Role::And,
                    "personal" => *role = Role::Personal,
                    "salt" => *role = Role::Salt,
                    "disorder" => *role = Role::Disorder,
                    "gene" => *role = Role::GeneCue,
                    _ => *shared = root(&stems[0]),
                }
            }
        }
        classes
    });
    CLASSES.get(&hash(stem.as_bytes())).copied().unwrap_or_else(|| (root(stem), Role::None))
}
