//! A view of one concept.

use std::borrow::Cow;
use std::fmt;

use crate::{Category, Layer, Vocabulary};

/// dbSNP's variants are stored nowhere: `rs1` has the number after this one.
pub(crate) const FIRST_VARIANT: u32 = 1 << 28;

/// Headings that indexers weigh for every article: species, sex, age and pregnancy.
const CHECK_TAGS: [&str; 24] = [
    "D006801", "D000818", "D008297", "D005260", "D051379", "D051381", "D011247", "D007231", "D007223", "D002675",
    "D002648", "D000293", "D055815", "D000328", "D008875", "D000368", "D000369", "D002415", "D002417", "D002642",
    "D004285", "D006168", "D006224", "D011817",
];

#[derive(Clone, Copy)]
pub struct Concept<'a> {
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) number: u32,
}

impl<'a> Concept<'a> {
    /// Below [`Vocabulary::concept_count`], unless this is a dbSNP variant. It holds for one fingerprint: store ids.
    pub fn number(self) -> u32 {
        self.number
    }

    #[inline]
    fn stored(self) -> Option<(&'a Layer, usize)> {
        self.vocabulary.locate(self.number)
    }

    /// With its prefix: `MESH:D008881`, `NCBIGene:1019`, `dbSNP:rs4680`.
    pub fn id(self) -> Cow<'a, str> {
        self.stored().map_or_else(|| format!("dbSNP:{}", self.name()).into(), |(layer, at)| layer.ids.text(at).into())
    }

    pub fn name(self) -> Cow<'a, str> {
        let variant = || format!("rs{}", self.number - FIRST_VARIANT).into();
        self.stored().map_or_else(variant, |(layer, at)| layer.names.text(at).into())
    }

    #[inline]
    pub fn category(self) -> Category {
        let stored =
            || self.stored().map_or(Category::Variant, |(layer, at)| Category::from_byte(layer.categories[at]));
        self.vocabulary.0.categories.get(&self.number).copied().unwrap_or_else(stored)
    }

    /// As a file of terms names it.
    pub(crate) fn reference(self) -> String {
        format!("{} {}", self.id(), self.name().replace(['|', '\n'], " "))
    }

    pub(crate) fn branch(self) -> [u16; 3] {
        self.stored().map_or([0; 3], |(layer, at)| layer.branches[at])
    }

    /// MeSH tree numbers. A supplementary record has none: see [`parents`](Self::parents).
    pub fn trees(self) -> impl Iterator<Item = &'a str> + Clone {
        self.stored().map_or("", |(layer, at)| layer.trees.text(at)).split_ascii_whitespace()
    }

    /// The next broader concepts; for a supplementary record, its mapped headings.
    pub fn parents(self) -> impl Iterator<Item = Concept<'a>> {
        let (first, parents) =
            self.stored().map_or((0, &[][..]), |(layer, at)| (self.number - at as u32, layer.parents.row(at)));
        parents.iter().map(move |parent| self.vocabulary.concept(first + parent))
    }

    /// Whether a tree number starts with this prefix. A concept with none lies where its parents do.
    pub fn is_under(self, prefix: &str) -> bool {
        let has_it = |concept: Self| concept.trees().any(|tree| tree.starts_with(prefix));
        has_it(self) || self.trees().next().is_none() && self.parents().any(has_it)
    }

    pub fn is_check_tag(self) -> bool {
        self.id().strip_prefix("MESH:").is_some_and(|id| CHECK_TAGS.contains(&id))
            || self.is_under("K01.400") && self.name().starts_with("History, ")
    }

    /// The built-in MeSH has none; an update brings them.
    pub fn scope_note(self) -> Option<&'a str> {
        self.stored().map(|(layer, at)| layer.notes.text(at)).filter(|note| !note.is_empty())
    }

    /// An organism's number in NCBI Taxonomy.
    pub fn taxon(self) -> Option<u32> {
        self.stored().map(|(layer, at)| layer.taxa[at]).filter(|&taxon| taxon != 0)
    }

    /// The token that marea puts in a mention's place: `meshd008881`, `ncbigene1019`, `ncbitaxon10090`, `snprs4680`.
    pub fn replacement(self) -> String {
        self.taxon().map_or_else(|| replacement(&self.id()), |taxon| format!("ncbitaxon{taxon}"))
    }
}

/// marea's token for a prefixed id.
pub fn replacement(id: &str) -> String {
    let id = id.strip_prefix("db").filter(|rest| rest.starts_with("SNP:")).unwrap_or(id);
    id.chars().filter(|character| character.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

impl PartialEq for Concept<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Concept<'_> {}

impl fmt::Debug for Concept<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.id())
    }
}
