//! What kind of thing a concept is.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// In order of precedence, for a concept that lies in several trees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Disease,
    Organism,
    Chemical,
    Protein,
    DrugClass,
    Anatomy,
    /// Nucleic acids, antigens, mixtures and materials.
    Substance,
    Process,
    Procedure,
    Behaviour,
    Food,
    Gene,
    Variant,
    CellLine,
    People,
    Place,
    Other,
}

use Category::*;

const NAMES: [(Category, &str); 17] = [
    (Disease, "disease"),
    (Organism, "organism"),
    (Chemical, "chemical"),
    (Protein, "protein"),
    (DrugClass, "drug_class"),
    (Anatomy, "anatomy"),
    (Substance, "substance"),
    (Process, "process"),
    (Procedure, "procedure"),
    (Behaviour, "behaviour"),
    (Food, "food"),
    (Gene, "gene"),
    (Variant, "variant"),
    (CellLine, "cell_line"),
    (People, "people"),
    (Place, "place"),
    (Other, "other"),
];

/// The first prefix that fits a MeSH tree number gives its category.
const BRANCHES: &[(&[&str], Category)] = &[
    (&["C22.232", "C23.550.291", "E05", "G17"], Other),
    (&["A11.251.210"], CellLine),
    (&["A"], Anatomy),
    (&["B"], Organism),
    (&["C", "F03"], Disease),
    (&["D12.644.456", "D12.644.641", "D12.644.233", "D08.211"], Chemical),
    (&["D05.500", "D05.750.078", "D06.472.699", "D08", "D09.400", "D10.532", "D12.644", "D12.776"], Protein),
    (&["D06.472.040", "D06.472.334", "D06.472.931"], Chemical),
    (&["D06", "D26", "D27"], DrugClass),
    (&["D05", "D13.150", "D13.444", "D13.695.578", "D20", "D23", "D25"], Substance),
    (&["D"], Chemical),
    (&["E"], Procedure),
    (&["F01", "F02"], Behaviour),
    (&["F04.754"], Procedure),
    (&["G07.203.100", "G07.203.300", "J02"], Food),
    (&["G"], Process),
    (&["M"], People),
    (&["Z"], Place),
];

impl Category {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(category, _)| category)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The two categories that are found inside other mentions too.
    pub(crate) fn is_clinical(self) -> bool {
        matches!(self, Disease | Chemical)
    }

    pub(crate) fn from_byte(byte: u8) -> Self {
        NAMES.get(usize::from(byte)).map_or(Other, |&(category, _)| category)
    }

    pub(crate) fn of_trees(trees: &[String]) -> Self {
        let of_tree = |tree: &String| {
            let branch = BRANCHES.iter().find(|(prefixes, _)| prefixes.iter().any(|prefix| tree.starts_with(prefix)));
            branch.map_or(Other, |&(_, category)| category)
        };
        // A protein is often filed under its cofactor or its sugars too.
        let is_protein = |tree: &String| tree.starts_with("D12.776") || tree.starts_with("D08.811");
        match trees.iter().map(of_tree).min().unwrap_or(Other) {
            Chemical if trees.iter().any(is_protein) && !trees.iter().any(|t| t.starts_with("D12.644.456")) => Protein,
            Other if trees.iter().any(|tree| tree.starts_with("E05")) => Procedure,
            category => category,
        }
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Category {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.trim().to_lowercase().replace([' ', '-'], "_");
        Self::all()
            .find(|category| category.name() == plain)
            .ok_or_else(|| format!("\"{name}\" is no category; use one of {}", NAMES.map(|(_, name)| name).join(", ")))
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
