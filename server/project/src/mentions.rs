//! What more there is to say of a mention, for hovers and for rules.

use postil_packs::Pack;
use postil_text::Span;
use postil_vocab::{Concept, Context, Mention};

use crate::Analysis;

/// How far a trigger such as "denies" reaches, in bytes, in a sentence that never ends.
const REACH: usize = 400;
const LONGEST_LIST: usize = 40;

impl Analysis {
    /// Whether a mention is negated, another person's, or not of the present.
    pub fn context(&self, mention: Span) -> Context {
        let masked = self.prose.masked();
        let sentence = self.sentence_at(mention.start).unwrap_or(mention);
        let start =
            masked.floor_char_boundary(mention.start.saturating_sub(REACH)).max(sentence.start).min(mention.start);
        let end = masked.floor_char_boundary(mention.end + REACH).min(sentence.end).max(mention.end);
        let own = postil_vocab::context(&masked[start..end], Span::new(mention.start - start, mention.end - start));
        own.under(self.section_context(mention.start))
    }

    /// What a header such as "Family history:" says of the list below it.
    pub(crate) fn section_context(&self, offset: usize) -> Context {
        let (masked, paragraphs) = (self.prose.masked(), self.prose.paragraphs());
        let so_far = &paragraphs[..paragraphs.partition_point(|paragraph| paragraph.start <= offset)];
        for pair in so_far.windows(2).rev().take(LONGEST_LIST) {
            let (above, below) = (&masked[pair[0]], &masked[pair[1]]);
            if postil_text::starts_with_header(below) {
                break;
            }
            if above.ends_with(':') && postil_text::starts_with_header(above) {
                return postil_vocab::context(above, Span::new(above.len(), above.len()));
            }
            if masked[pair[0].end..pair[1].start].matches('\n').count() > 1 {
                break;
            }
        }
        Context::default()
    }

    /// The `Concept` annotations that a pack needs for a part of the text, with offsets from that part's start.
    pub fn concepts_for(&self, pack: &Pack, part: Span) -> Vec<postil_packs::Concept> {
        let annotation = |Mention { span, concept }| {
            let concept = self.analyser.vocabulary.concept(concept);
            let mut features = vec![
                ("id", concept.id().into_owned()),
                ("name", concept.name().into_owned()),
                ("category", concept.category().name().to_owned()),
                ("ancestors", ancestors(concept).into_iter().map(Concept::id).collect::<Vec<_>>().join(" ")),
            ];
            features.extend(self.context(span.shifted(part.start)).features());
            postil_packs::Concept { span, features }
        };
        self.shown_to(pack, part).into_iter().map(annotation).collect()
    }
}

/// In all of its trees, the nearest first.
fn ancestors(concept: Concept) -> Vec<Concept> {
    let mut found = vec![concept];
    let mut done = 0;
    while let Some(&next) = found.get(done) {
        for parent in next.parents() {
            if found.iter().all(|known| known.number() != parent.number()) {
                found.push(parent);
            }
        }
        done += 1;
    }
    found.split_off(1)
}
