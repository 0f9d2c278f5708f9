//! Converts byte offsets, for the edges where others count differently.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Byte,
    Utf16,
    CodePoint,
}

/// A text's offsets in another unit. It stores only the characters whose width differs.
#[derive(Debug, Clone, Default)]
pub struct Offsets {
    /// The offsets after each such character, in bytes and in units, and its width in bytes.
    marks: Vec<(usize, usize, usize)>,
}

impl Offsets {
    pub fn new(text: &str, unit: Unit) -> Self {
        let mut marks = Vec::new();
        if unit != Unit::Byte && !text.is_ascii() {
            let mut saved = 0;
            for (at, _) in text.bytes().enumerate().filter(|&(_, byte)| byte >= 0xc0) {
                let character = text[at..].chars().next().unwrap_or_default();
                let width = character.len_utf8();
                saved += width - if unit == Unit::Utf16 { character.len_utf16() } else { 1 };
                marks.push((at + width, at + width - saved, width));
            }
        }
        Self { marks }
    }

    #[inline]
    pub fn to_units(&self, byte: usize) -> usize {
        let before = self.marks[..self.marks.partition_point(|mark| mark.0 <= byte)].last();
        before.map_or(byte, |(bytes, units, _)| units + (byte - bytes))
    }

    /// An offset inside a surrogate pair goes to the pair's start. One past the text's end stays past it.
    pub fn to_byte(&self, offset: usize) -> usize {
        let passed = self.marks.partition_point(|mark| mark.1 <= offset);
        let byte = self.marks[..passed].last().map_or(offset, |(bytes, units, _)| bytes + (offset - units));
        self.marks.get(passed).map_or(byte, |(end, _, width)| byte.min(end - width))
    }
}
