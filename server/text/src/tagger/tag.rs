/// A Penn Treebank tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tag(u8);

#[rustfmt::skip]
const NAMES: [&str; Tag::COUNT] = [
    "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "RB", "RBR", "RBS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD",
    "CC", "CD", "DT", "EX", "FW", "IN", "LS", "PDT", "POS", "PRP", "PRP$", "RP", "SYM", "TO", "UH", "WDT", "WP", "WP$",
    "WRB", "AFX", "ADD", "GW", "HYPH", "NFP", "$", ",", ".", ":", "``", "''", "-LRB-", "-RRB-",
];

impl Tag {
    pub const COUNT: usize = 49;

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| *known == name).map(Self::at)
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn at(index: usize) -> Self {
        Self(index as u8)
    }
}
