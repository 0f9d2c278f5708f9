//! The names of annotation types, features and labels, interned once for the whole process.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A name that compares and hashes as a pointer.
#[derive(Clone, Copy, Eq)]
pub struct Symbol(&'static &'static str);

macro_rules! known_symbols {
    ($($constant:ident $name:literal)*) => {
        $(pub static $constant: Symbol = {
            static NAME: &str = $name;
            Symbol(&NAME)
        };)*
        static KNOWN: &[&Symbol] = &[$(&$constant),*];
    };
}

known_symbols! {
    TOKEN "Token" SPACE_TOKEN "SpaceToken" SENTENCE "Sentence" SPLIT "Split" PARAGRAPH "Paragraph" LOOKUP "Lookup"
    CONCEPT "Concept" LABEL "Label" NP "NP" VP "VP" PP "PP"
    STRING "string" KIND "kind" ORTH "orth" LENGTH "length" CATEGORY "category" ROOT "root"
    NUMBER "number" FOLLOWING "following" POSITION "position" SENTENCES "sentences" HEAD "head"
    MAJOR_TYPE "majorType" MINOR_TYPE "minorType" LANGUAGE "language" NAME_OF_LABEL "label" SCORE "score"
}

static TABLE: LazyLock<Mutex<FxHashMap<&'static str, Symbol>>> =
    LazyLock::new(|| Mutex::new(KNOWN.iter().map(|&&symbol| (symbol.name(), symbol)).collect()));

const RECENT_NAMES: usize = 1024;

thread_local! {
    /// Names repeat endlessly in a file of annotations, and this spares its readers the shared table.
    static RECENT: [Cell<Option<Symbol>>; RECENT_NAMES] = const { [const { Cell::new(None) }; RECENT_NAMES] };
}

impl Symbol {
    #[inline]
    pub fn new(name: &str) -> Self {
        let place = FxBuildHasher.hash_one(name) as usize % RECENT_NAMES;
        RECENT.with(|recent| {
            let symbol = recent[place].get().filter(|known| known.name() == name).unwrap_or_else(|| Self::shared(name));
            recent[place].set(Some(symbol));
            symbol
        })
    }

    fn shared(name: &str) -> Self {
        let mut table = TABLE.lock().unwrap_or_else(PoisonError::into_inner);
        table.get(name).copied().unwrap_or_else(|| {
            let symbol = Self(Box::leak(Box::new(&*String::from(name).leak())));
            table.insert(symbol.name(), symbol);
            symbol
        })
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
