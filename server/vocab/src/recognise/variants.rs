//! Phrases that differ from a term in order, spacing or spelling, or share a word with their neighbour.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use tinyvec::{ArrayVec, array_vec};

use super::propose::{Paragraph, Proposal, Sense, Variant};
use crate::derive::near_keys;
use crate::lexicon::{Frequency, Role};
use crate::terms::{Fit, rank};
use crate::vocabulary::variant;
use crate::words::{self, Form, Joint, Word};
use crate::{Category, Origin};

static DISEASE: LazyLock<Word> = LazyLock::new(|| Word { form: Form::of("disease"), ..Word::default() });

impl Paragraph<'_> {
    pub(super) fn propose_variants(&self, out: &mut Vec<Proposal>) {
        let mut in_term = vec![false; self.words.len() + 2];
        out.iter().for_each(|proposal| in_term[proposal.words.clone()].fill(true));
        for (at, word) in self.words.iter().enumerate() {
            let follows_disorder = || at > 0 && self.words[at - 1].form.role == Role::Disorder;
            match word.form.role {
                Role::Of if in_term[at.saturating_sub(1)..=at + 2].contains(&true) || follows_disorder() => {
                    self.reordered(at, out)
                }
                Role::Disorder => {
                    self.generalised(at, out);
                    out.extend(self.gapped(at..at + 1));
                }
                _ => {}
            }
            if word.joint == Joint::Hyphen {
                out.extend(self.joined(at));
            } else if word.joint == Joint::Touching {
                out.extend(self.rs_number(at));
            } else if word.form.letters >= 8 && word.form.frequency == Frequency::Rare && !in_term[at] {
                out.extend(self.near(at));
            }
        }
        for at in 0..out.len() {
            if out[at].sense.category.is_clinical() {
                let proposal = out[at].clone();
                out.extend(self.with_salt(&proposal));
                out.extend(self.shared_ending(&proposal));
                out.extend(self.shared_beginning(&proposal));
                self.widened(&proposal, out);
            }
        }
    }

    /// The words of a range, if they are all there and no punctuation parts them.
    fn unbroken(&self, range: Range<usize>) -> Option<&[Word]> {
        self.words.get(range).filter(|words| words.iter().skip(1).all(|word| word.joint <= Joint::Space))
    }

    fn sense_of_parts(&self, parts: &[&[Word]]) -> Option<Sense> {
        let key = parts.iter().copied().flatten().fold(0, |key, word| words::extend(key, word.form.stem));
        if !self.outlook(key).is_term {
            return None;
        }
        self.sense(&parts.iter().copied().flatten().copied().take(24).collect::<ArrayVec<[Word; 24]>>())
    }

    /// "Carcinoma of the lung" as "lung carcinoma", or as "carcinoma of lung".
    fn reordered(&self, of: usize, out: &mut Vec<Proposal>) {
        let after = of + 1 + usize::from(self.words.get(of + 1).is_some_and(|word| word.form.role == Role::The));
        for end in after + 1..=after + 3 {
            let Some(site) = self.unbroken(of..end).map(|_| &self.words[after..end]) else { return };
            if !self.outlook(words::key(site)).goes_on {
                return;
            }
            for start in (of.saturating_sub(3)..of).rev().take_while(|&start| self.unbroken(start..of + 1).is_some()) {
                let head = &self.words[start..of];
                let without_article =
                    || (after > of + 1).then(|| self.sense_of_parts(&[&self.words[start..=of], site]))?;
                let sense = self.sense_of_parts(&[site, head]).or_else(without_article);
                let wanted = |sense: &Sense| matches!(sense.category, Category::Disease | Category::Process);
                out.extend(sense.filter(wanted).map(|sense| Proposal {
                    words: start..end,
                    sense,
                    variant: Variant::Reordered,
                }));
            }
        }
    }

    /// "Retinal toxicity" as "retinal disease".
    fn generalised(&self, last: usize, out: &mut Vec<Proposal>) {
        for start in (last.saturating_sub(3)..last).filter(|&start| self.unbroken(start..last + 1).is_some()) {
            let sense = self.sense_of_parts(&[&self.words[start..last], &[*DISEASE]]);
            let sense = sense.filter(|_| self.sense(&self.words[start..=last]).is_none());
            out.extend(sense.map(|sense| Proposal { words: start..last + 1, sense, variant: Variant::Generalised }));
        }
    }

    /// "Myocardial cell injury" as "myocardial injury".
    fn gapped(&self, head: Range<usize>) -> Option<Proposal> {
        let words = head.start.checked_sub(2)?..head.end;
        let [first, skipped, ending @ ..] = self.unbroken(words.clone())? else { return None };
        let sense = self.sense_of_parts(&[&[*first], ending]).filter(|sense| sense.category == Category::Disease)?;
        (!skipped.form.role.is_grammar()).then_some(Proposal { words, sense, variant: Variant::Gapped })
    }

    /// "Acute stroke", "L-arginine", "lupus syndrome": the weights know which words belong to a mention.
    fn widened(&self, core: &Proposal, out: &mut Vec<Proposal>) {
        let Range { start, end } = core.words;
        let is_objected = || self.overlay.objection(&self.words[start..end], core.sense.concepts[0]).is_some();
        if core.variant != Variant::None || core.sense.origin == Origin::Added || is_objected() {
            return;
        }
        if core.sense.category == Category::Disease
            && !(end - start == 1 && self.words[start].form.role == Role::Disorder)
        {
            out.extend(self.gapped(start..end));
        }
        for (words, variant) in [(start.wrapping_sub(1)..end, Variant::Preceded), (start..end + 1, Variant::Followed)] {
            let wider = Proposal { words, sense: core.sense, variant };
            if self.unbroken(wider.words.clone()).is_some() && self.may_widen(&wider) {
                out.push(wider);
            }
        }
    }

    /// "Nor-epinephrine" as "norepinephrine".
    fn joined(&self, second: usize) -> Option<Proposal> {
        let pair = self.words.get(second.checked_sub(1)?..=second)?;
        if pair.iter().any(|word| word.form.letters < 2) || pair[1].form.frequency > Frequency::Rare {
            return None;
        }
        let joined = words::words(&[&self.text[words::span(&pair[..1])], &self.text[words::span(&pair[1..])]].concat());
        Some(Proposal { words: second - 1..second + 1, sense: self.sense(&joined)?, variant: Variant::Joined })
    }

    fn rs_number(&self, digits: usize) -> Option<Proposal> {
        let words = digits.checked_sub(1)?..digits + 1;
        let concept = variant(&self.text[words::span(&self.words[words.clone()])])?;
        let (concepts, category) = (array_vec![[u32; 5] => concept], Category::Variant);
        let sense = Sense { concepts, category, origin: Origin::Genes, rank: rank::HEADING, fit: Fit::Exact, key: 0 };
        Some(Proposal { words, sense, variant: Variant::None })
    }

    /// A misspelt drug or disease.
    fn near(&self, at: usize) -> Option<Proposal> {
        let word = &self.words[at];
        let known = &self.overlay.far_words[word.form.stem as usize % self.overlay.far_words.len()];
        let mark = (word.form.stem >> 32) as u32 ^ u32::from(word.form.spelling);
        if known.load(Relaxed) == mark {
            return None;
        }
        let terms = &self.vocabulary.parts().mesh.terms;
        // A word that starts a term is spelt as meant.
        let is_meant = self.outlook(words::key(&[*word])).goes_on;
        let mut keys = near_keys(&self.text[words::span(&[*word])]).take_while(|_| !is_meant);
        let Some(term) = keys.find_map(|key| terms.get(key).find(|term| term.rank == rank::NEAR)) else {
            known.store(mark, Relaxed);
            return None;
        };
        let (concepts, category) =
            (array_vec![[u32; 5] => term.concept], self.vocabulary.concept(term.concept).category());
        let sense = Sense { concepts, category, origin: Origin::Mesh, rank: term.rank, fit: Fit::Reworded, key: 0 };
        Some(Proposal { words: at..at + 1, sense, variant: Variant::Near })
    }

    /// "Morphine sulfate" as "morphine".
    fn with_salt(&self, drug: &Proposal) -> Option<Proposal> {
        let words = drug.words.start..drug.words.end + 1;
        let salt = self.words.get(drug.words.end)?;
        (drug.sense.category == Category::Chemical && salt.form.role == Role::Salt && salt.joint == Joint::Space)
            .then_some(Proposal { words, sense: drug.sense, variant: Variant::Salt })
    }

    /// "Breast, colon and ovarian cancer", from "ovarian cancer".
    fn shared_ending(&self, last: &Proposal) -> Option<Proposal> {
        let is_and = |at: usize| self.words[at].form.role == Role::And;
        let mut start = last.words.start.checked_sub(1).filter(|&at| is_and(at) && last.words.len() > 1)?;
        start -= usize::from(start > 0 && is_and(start - 1));
        let mut sense = last.sense;
        loop {
            let ranges = (1..=2).rev().filter_map(|length| Some(start.checked_sub(length)?..start));
            let found = ranges.filter_map(|range| self.unbroken(range)).find_map(|own| {
                let mut endings = (last.words.start + 1..last.words.end).map(|from| &self.words[from..last.words.end]);
                let other = endings.find_map(|ending| self.sense_of_parts(&[own, ending]))?;
                let stands_alone = self
                    .sense(own)
                    .is_some_and(|alone| alone.category == sense.category && alone.concepts != other.concepts);
                (other.category == sense.category && !stands_alone).then_some((own.len(), other.concepts[0]))
            });
            let Some((length, _)) =
                found.filter(|&(_, new)| !sense.concepts.contains(&new) && sense.concepts.try_push(new).is_none())
            else {
                break;
            };
            start -= length;
            if self.words[start].joint != Joint::Comma {
                break;
            }
        }
        (sense.concepts.len() > last.sense.concepts.len()).then_some(Proposal {
            words: start..last.words.end,
            sense,
            variant: Variant::Coordinated,
        })
    }

    /// "Hepatitis B and C", from "hepatitis B".
    fn shared_beginning(&self, first: &Proposal) -> Option<Proposal> {
        let [own, and, other] = self.unbroken(first.words.end - 1..first.words.end + 2)? else { return None };
        let is_label = |word: &Word| word.form.letters == word.form.capitals && word.form.letters <= 3;
        if first.words.len() < 2 || and.form.role != Role::And || !is_label(own) || !is_label(other) {
            return None;
        }
        let second =
            self.sense_of_parts(&[&self.words[first.words.start..first.words.end - 1], &[*other]])?.concepts[0];
        let mut sense = first.sense;
        (!sense.concepts.contains(&second) && sense.concepts.try_push(second).is_none()).then_some(Proposal {
            words: first.words.start..first.words.end + 2,
            sense,
            variant: Variant::Coordinated,
        })
    }
}
