//! Whether a proposed mention is one, by its wording and its neighbours.

use super::propose::{Paragraph, Proposal, Variant};
use crate::lexicon::{Frequency, Role};
use crate::overlay::Objection;
use crate::terms::{Fit, rank};
use crate::weights::Features;
use crate::words::{self, Joint, Word, extend};
use crate::{Category, Origin};

/// Log odds. A missed mention costs a little more than a wrong one.
const ACCEPTED: f32 = -0.8;
const DOUBTFUL: f32 = -3.0;
const CHEMICALLY_INDUCED: &str = "C25";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    No,
    /// Only if the document names the concept elsewhere.
    IfConfirmed,
    /// Only in technical prose.
    IfTechnical,
    Yes,
}

impl Paragraph<'_> {
    pub(super) fn verdict(&self, proposals: &[Proposal], at: usize) -> Verdict {
        let proposal @ Proposal { sense, .. } = &proposals[at];
        let phrase = &self.words[proposal.words.clone()];
        let limit = match self.overlay.objection(phrase, sense.concepts[0]) {
            Some(Objection::Project) => return Verdict::No,
            _ if sense.origin == Origin::Project => return Verdict::Yes,
            Some(Objection::Builtin) => return Verdict::No,
            Some(Objection::OutsideTechnicalProse) => Verdict::IfTechnical,
            None if self.is_obscure_acronym(proposal) => Verdict::IfConfirmed,
            None if self.is_ambiguous(proposal) => Verdict::IfTechnical,
            None => Verdict::Yes,
        };
        let weights = &self.vocabulary.parts().weights;
        limit.min(if !self.is_plausible(proposal) || self.lacks_its_chemical(proposals, at) {
            Verdict::No
        } else if (sense.origin, sense.category, proposal.variant)
            == (Origin::Listed, Category::Chemical, Variant::None)
            && phrase.len() > 1
        {
            // Gold on drugs leaves out "fish oil", but a listed name of several words can be nothing else.
            Verdict::Yes
        } else if sense.origin != Origin::Added && weights.judges(sense.category) {
            match weights.score(&self.features(proposals, at)) {
                ..0.0 if proposal.variant >= Variant::Preceded => Verdict::No,
                ACCEPTED.. if sense.origin == Origin::Learned && words::is_acronym(phrase) => Verdict::IfTechnical,
                ACCEPTED.. => Verdict::Yes,
                DOUBTFUL.. => Verdict::IfConfirmed,
                _ => Verdict::No,
            }
        } else {
            self.verdict_by_rule(proposal)
        })
    }

    /// Only a word that the weights favour is worth a proposal. While they are being learned, any is.
    pub(super) fn may_widen(&self, wider: &Proposal) -> bool {
        let feature = self.added_word(wider).map(|word| feature(wider, 0, word.form.stem));
        self.is_learning || feature.is_some_and(|feature| self.vocabulary.parts().weights.score(&[feature]) > 0.0)
    }

    fn added_word(&self, proposal: &Proposal) -> Option<Word> {
        match proposal.variant {
            Variant::Preceded => Some(self.words[proposal.words.start]),
            Variant::Followed => Some(self.words[proposal.words.end - 1]),
            _ => None,
        }
    }

    /// Undefined, "CAD" is no steroid and "CC" no clomiphene, though a record or a corpus once called them so.
    fn is_obscure_acronym(&self, Proposal { words, sense, .. }: &Proposal) -> bool {
        let [Word { form, .. }] = self.words[words.clone()] else { return false };
        let longest = match sense.origin {
            Origin::Mesh if sense.rank > rank::ENTRY => 3,
            Origin::Learned if sense.category == Category::Chemical => 2,
            _ => 0,
        };
        form.capitals == form.letters && (1..=longest).contains(&form.letters)
    }

    /// Trade names and codes are often someone's name or initials too.
    fn is_ambiguous(&self, Proposal { words, sense, .. }: &Proposal) -> bool {
        let [Word { form, .. }] = self.words[words.clone()] else { return false };
        let is_minor = sense.origin == Origin::Mesh && sense.rank > rank::ENTRY && form.letters <= 8;
        is_minor
            || form.capitals == form.letters
                && form.letters <= 3
                && (form.letters < 3 || form.frequency > Frequency::Rare)
    }

    /// Gold on adverse effects teaches that "hepatitis" is caused by a drug. That holds only where there is one.
    fn lacks_its_chemical(&self, proposals: &[Proposal], at: usize) -> bool {
        let Proposal { words, sense, .. } = &proposals[at];
        sense.origin == Origin::Learned
            && proposals
                .get(at + 1)
                .is_some_and(|other| other.words == *words && other.sense.category == sense.category)
            && self.vocabulary.concept(sense.concepts[0]).is_under(CHEMICALLY_INDUCED)
            && !self
                .has_chemical
                .get_or_init(|| proposals.iter().any(|other| other.sense.category == Category::Chemical))
    }

    /// Writers on genes mean other things by a term than writers on drugs do.
    fn is_on_genes(&self, proposals: &[Proposal]) -> bool {
        *self.is_on_genes.get_or_init(|| {
            let chemicals =
                proposals.iter().filter(|p| p.sense.category == Category::Chemical && p.variant == Variant::None);
            self.words.iter().filter(|word| word.form.role == Role::GeneCue).count() > chemicals.count()
        })
    }

    /// A mention doesn't start or end inside "CD4", and "AIDS" is no plural.
    pub(crate) fn is_plausible(&self, proposal: &Proposal) -> bool {
        let phrase = &self.words[proposal.words.clone()];
        let touches = |at: usize| self.words.get(at).is_some_and(|word| word.joint == Joint::Touching);
        let letters = words::letters(phrase);
        let is_cut = touches(proposal.words.start) || touches(proposal.words.end);
        let is_misread = proposal.sense.fit > Fit::Exact && letters <= 4 && words::capitals(phrase) == letters;
        // "A second" is not the symbol A2.
        let is_code = proposal.sense.origin == Origin::Genes || letters < 8;
        let is_prose = || phrase.iter().all(|word| word.form.frequency > Frequency::Rare || word.form.letters == 1);
        let is_stretched = is_code && proposal.sense.fit > Fit::Exact && phrase.len() == 2 && is_prose();
        !(letters == 0 || is_misread || is_stretched || is_cut && letters < 6)
    }

    /// For the categories that no gold has been learned from.
    fn verdict_by_rule(&self, Proposal { words: range, sense, .. }: &Proposal) -> Verdict {
        let phrase = &self.words[range.clone()];
        let frequency = phrase.iter().map(|word| word.form.frequency).min().unwrap_or_default();
        let has_digits = phrase.iter().any(|word| word.form.letters == 0);
        let is_short = words::letters(phrase) < if has_digits { 1 } else { 3 };
        let has_grammar = [phrase[0], phrase[phrase.len() - 1]]
            .iter()
            .any(|word| word.form.role.is_grammar() && word.form.capitals < 2);
        let is_spaced_code = phrase.len() == 2 && words::letters(phrase) < 3 && phrase[1].joint > Joint::Hyphen;
        let is_everyday = frequency > Frequency::Rare;
        match sense.category {
            _ if is_short || has_grammar || is_spaced_code => Verdict::No,
            Category::Gene => self.verdict_on_gene(range.start, phrase, sense.rank == rank::HEADING, has_digits),
            _ if sense.origin == Origin::Added && is_everyday && phrase.len() == 1 => Verdict::IfTechnical,
            _ if sense.origin == Origin::Added => Verdict::Yes,
            Category::People | Category::Place | Category::Other => Verdict::No,
            _ if sense.origin == Origin::Listed => Verdict::Yes,
            // "CAT" is no cat.
            _ if is_everyday && words::letters(phrase) == 3 && words::capitals(phrase) == 3 => Verdict::No,
            _ if is_everyday && phrase.len() == 1 && sense.rank > rank::ENTRY => Verdict::No,
            Category::Behaviour | Category::Procedure | Category::Process
                if phrase.len() == 1 && frequency == Frequency::Common =>
            {
                Verdict::No
            }
            Category::Disease | Category::Chemical => Verdict::Yes,
            Category::Protein if frequency < Frequency::Common => Verdict::Yes,
            _ if is_everyday && (phrase.len() == 1 || frequency == Frequency::Common) => Verdict::IfTechnical,
            _ => Verdict::Yes,
        }
    }

    /// Most short capitals are no gene, so a symbol that could be anything needs a word such as "mutation" beside it.
    fn verdict_on_gene(&self, start: usize, phrase: &[Word], is_approved: bool, has_digits: bool) -> Verdict {
        let neighbours = &self.words[start.saturating_sub(2)..self.words.len().min(start + phrase.len() + 1)];
        let has_cue = neighbours.iter().any(|word| word.form.role == Role::GeneCue);
        let letters = words::letters(phrase);
        // "MAP 65" is a blood pressure.
        let is_word = phrase[0].form.frequency > Frequency::Rare
            && phrase[1..].iter().all(|word| word.form.letters == 0 && word.joint == Joint::Space);
        let is_distinct =
            !is_word && if is_approved { has_digits || letters > 3 } else { has_digits && letters > 2 || letters > 5 };
        match (is_distinct, has_cue && (letters > 2 || has_digits)) {
            (true, has_cue) if has_cue || has_digits => Verdict::Yes,
            (true, _) | (false, true) => Verdict::IfTechnical,
            (false, false) => Verdict::IfConfirmed,
        }
    }

    pub(crate) fn features(&self, proposals: &[Proposal], at: usize) -> Features {
        let Proposal { words: range, sense, variant } = &proposals[at];
        let phrase = &self.words[range.clone()];
        let (first, last) = (phrase[0], phrase[phrase.len() - 1]);
        let pack = |parts: &[u8]| parts.iter().fold(0, |packed, &part| packed << 8 | u64::from(part));
        let neighbour = |at: usize, joint: Joint| match self.words.get(at).filter(|_| joint < Joint::Break) {
            Some(word) if word.form.letters == 0 => (joint as u64, joint as u64),
            Some(word) => {
                let shape =
                    [joint as u8, word.form.frequency as u8, word.form.capitals.min(2), word.form.letters.min(3)];
                (extend(word.form.stem, (joint > Joint::Space).into()), pack(&shape))
            }
            None => (u64::MAX, u64::MAX),
        };
        let (before, shape_before) = neighbour(range.start.wrapping_sub(1), first.joint);
        let (after, shape_after) = neighbour(range.end, self.words.get(range.end).map_or(Joint::Break, |w| w.joint));

        let concept = self.vocabulary.concept(sense.concepts[0]);
        let wording = phrase.iter().fold(0, |key, word| extend(key, word.form.inflection.into()));
        let (length, is_acronym) = (phrase.len().min(3) as u8, u8::from(words::is_acronym(phrase)));
        let frequency = phrase.iter().map(|word| word.form.frequency as u8).min().unwrap_or_default();
        let source = pack(&[sense.origin as u8, sense.rank, *variant as u8]);
        let earlier = || proposals[at.saturating_sub(6)..at].iter().filter(|other| other.variant == Variant::None);
        let category = |other: Option<&Proposal>| other.map_or(0, |other| 1 + other.sense.category as u64);
        let outer = category(earlier().find(|outer| outer.words.end >= range.end && outer.words.len() > range.len()));
        let adjoining = category(earlier().find(|other| other.words.end == range.start));
        let id = words::hash(concept.id().as_bytes());
        let field = u64::from(self.is_on_genes(proposals));
        let [top, branch, twig] = concept.branch().map(u64::from);
        let added = self.added_word(&proposals[at]);
        let values = [
            added.map_or(first.form.stem, |word| word.form.stem),
            added.map_or(0, |word| self.ending(word)),
            source,
            pack(&[sense.origin as u8, sense.fit as u8, length]),
            pack(&[*variant as u8, sense.fit as u8, length]),
            extend(source, pack(&[is_acronym, frequency, length.min(2)])),
            pack(&[is_acronym, words::letters(phrase).min(8) as u8, length, (first.form.capitals > 0).into()]),
            wording,
            extend(wording, words::wording(phrase)[0].into()),
            sense.key,
            id,
            top,
            branch,
            twig,
            extend(last.form.stem, last.form.inflection.into()),
            before,
            after,
            extend(wording, before),
            extend(wording, after),
            extend(shape_before, is_acronym.into()),
            extend(shape_after, is_acronym.into()),
            outer,
            extend(adjoining, shape_before),
            extend(self.ending(last), length.into()),
            extend(source, field),
            extend(wording, field),
            extend(id, field),
            extend(branch, field),
        ];
        std::array::from_fn(|kind| feature(&proposals[at], kind, values[kind]))
    }

    /// A word's last letters, which tell an adjective from a verb.
    fn ending(&self, word: Word) -> u64 {
        let letters = &self.text.as_bytes()[word.start as usize..word.end as usize];
        extend(words::hash(&letters[letters.len().saturating_sub(2)..]), word.form.frequency as u64)
    }
}

/// Each category has weights of its own, and so has each way of widening a mention.
fn feature(proposal: &Proposal, kind: usize, value: u64) -> u64 {
    let widening = if proposal.variant >= Variant::Preceded { proposal.variant as usize } else { 0 };
    extend((kind << 16 | widening << 8 | proposal.sense.category as usize) as u64, value)
}
