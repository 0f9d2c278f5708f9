//! The bytes that take the place of markup, so that a masked text keeps its source's offsets.

use std::borrow::Cow;

/// Markup of no width, such as the stars of `**heart**`. A word runs on across it.
pub const HIDDEN: u8 = 0x1f;
/// The rest of a command that stands for the character before it, as `\alpha` does for `α`.
pub const PADDING: u8 = 0x1e;
/// A thing that is not prose: code, maths, a citation, a placeholder. No mention crosses it.
pub const OPAQUE: u8 = 0x1a;

#[inline]
pub(crate) fn is_filler(byte: u8) -> bool {
    matches!(byte, HIDDEN | PADDING | OPAQUE)
}

/// A piece of masked text as a reader sees it.
#[inline]
pub fn visible(masked: &str) -> Cow<'_, str> {
    if masked.bytes().any(is_filler) {
        Cow::Owned(masked.replace([HIDDEN, PADDING, OPAQUE].map(char::from), ""))
    } else {
        Cow::Borrowed(masked)
    }
}
