//! CommonMark, with the additions of Pandoc, Quarto and R Markdown.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::{Mask, pattern};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

static HTML: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<!--.*?(?:-->|$)|<style.*?</style>|<script.*?</script>|<[^<>]*>"));

/// What CommonMark takes for text. Each alternative starts with a rare character, which keeps the search quick.
static PANDOC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<fence>:::[^\n]*)",
        r"|(?<opaque>\[(?:[^\[\]@\n]{0,80}[ ;])?-?@[^\[\]]{1,400}\]|@[A-Za-z0-9_](?:[A-Za-z0-9_:./-]*[A-Za-z0-9_])?",
        r"|\{\{<[^\n]*?>\}\}|\[\^[^\]\n ]+\]|\\@?[a-z]+(?:\{[^{}\n]*\}|\([^()\n]*\))+)",
        r"|(?<attributes>\]?\{(?:[#.][A-Za-z]|[a-z-]+=|-\})[^{}\n]*\}?)",
        r"|(?<script>~[A-Za-z0-9+-]+~|\^[A-Za-z0-9+-]+\^)",
    ))
});

pub(super) fn mask(source: &str, mask: &mut Mask) {
    let body = source.trim_start_matches('\u{feff}');
    let shift = source.len() - body.len();
    let mut reader = Reader { source, mask, done: 0, at_line_start: true, skipped_until: 0 };
    for (event, range) in Parser::new_ext(body, OPTIONS).into_offset_iter() {
        reader.read(event, range.start + shift..range.end + shift);
    }
    reader.end_block(source.len());
    mask_additions(source, mask);
}

struct Reader<'a> {
    source: &'a str,
    mask: &'a mut Mask,
    /// Everything before this is masked, or is known to be prose.
    done: usize,
    at_line_start: bool,
    skipped_until: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        if range.start < self.skipped_until {
            return;
        }
        match event {
            Event::Text(text) => {
                self.take(&range);
                if *text != self.source[range.clone()] {
                    self.mask.substitute(range, &text);
                }
            }
            Event::InlineMath(formula) => {
                self.take(&range);
                self.mask.maths(range, &formula);
            }
            Event::Code(_)
            | Event::DisplayMath(_)
            | Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => self.skip(range),
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                self.end_block(range.start);
                self.skip(range.clone());
                self.end_block(range.end);
            }
            Event::Start(Tag::HtmlBlock) => {
                self.end_block(range.start);
                self.take(&range);
                for tag in HTML.find_iter(&self.source[range.clone()]) {
                    self.mask.blank(range.start + tag.start()..range.start + tag.end());
                }
            }
            Event::InlineHtml(tag) if tag.starts_with("<br") => {
                self.take(&range);
                self.mask.blank(range);
            }
            Event::SoftBreak | Event::HardBreak => {
                self.take(&range);
                self.mask.blank(range.start..range.end - 1);
                self.at_line_start = true;
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => self.end_block(range.start),
            Event::End(tag) if !is_inline(tag) => self.end_block(range.end),
            Event::Start(_) | Event::InlineHtml(_) => self.take(&(range.start..range.start)),
            _ => {}
        }
    }

    /// Steps over `range`, and masks the markup before it: bullets and quote marks, or emphasis and links.
    fn take(&mut self, range: &Range<usize>) {
        let markup = self.done..range.start.max(self.done);
        if self.at_line_start {
            self.mask.blank(markup)
        } else {
            self.mask.hide(markup)
        }
        self.done = self.done.max(range.end);
        self.at_line_start = false;
    }

    fn skip(&mut self, range: Range<usize>) {
        self.take(&range);
        self.skipped_until = range.end;
        self.mask.block(range);
    }

    fn end_block(&mut self, at: usize) {
        let end = self.done.max(self.source[..at].trim_end().len());
        self.take(&(end..end));
        self.at_line_start = true;
        self.mask.cut(end);
    }
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

fn mask_additions(source: &str, mask: &mut Mask) {
    for found in PANDOC.captures_iter(source) {
        let range = found.get_match().range();
        if mask.bytes[range.start] == crate::filler::OPAQUE {
            continue;
        } else if found.name("fence").is_some() {
            mask.cut(range.start);
            mask.blank(range);
        } else if found.name("opaque").is_some() {
            mask.block(range);
        } else if found.name("script").is_some() {
            mask.hide(range.start..range.start + 1);
            mask.hide(range.end - 1..range.end);
        } else {
            // `[text]{.class}` has an opening bracket too.
            let before = &source.as_bytes()[range.start.saturating_sub(400)..range.start];
            if let (b']', Some(at)) = (source.as_bytes()[range.start], memchr::memrchr(b'[', before)) {
                let bracket = range.start - before.len() + at;
                mask.hide(bracket..bracket + 1);
            }
            mask.hide(range);
        }
    }
}
