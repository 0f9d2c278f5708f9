//! The names of annotation types, features and labels, interned once for the whole process.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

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

type Table = FxHashMap<&'static str, Symbol>;

static TABLE: LazyLock<Mutex<Table>> =
    LazyLock::new(|| Mutex::new(KNOWN.iter().map(|&&symbol| (symbol.name(), symbol)).collect()));

thread_local! {
    /// Spares the threads that read annotations from queueing at the shared table.
    static SEEN: RefCell<Table> = RefCell::default();
}

impl Symbol {
    pub fn new(name: &str) -> Self {
        SEEN.with_borrow_mut(|seen| {
            seen.get(name).copied().unwrap_or_else(|| {
                let symbol = Self::shared(name);
                seen.insert(symbol.name(), symbol);
                symbol
            })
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
