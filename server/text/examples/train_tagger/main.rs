//! `train_tagger TREEBANKS OUTPUT`: learns the tagger's weights from the train files, and scores them on the dev files.

mod treebank;

use std::error::Error;
use std::path::PathBuf;

use flate2::{Compression, write::GzEncoder};
use postil_text::Tag;
use postil_text::tagger::{Feature, Tagger, Word, features};
use rustc_hash::FxHashMap;
use treebank::Example;

/// Each treebank, with how often an epoch reads it. GENIA is small, and the closest to an abstract.
const TREEBANKS: [(&str, usize); 3] = [("craft", 1), ("ewt", 2), ("genia", 4)];
const EPOCHS: usize = 6;
/// How far the right tag must lead before a word is left alone.
const MARGIN: f32 = 12.0;
const KEPT_FEATURES: usize = 114_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [folder, output] = &std::env::args().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err("usage: train_tagger TREEBANKS OUTPUT".into());
    };
    let read = |name: &str, split: &str| treebank::read(&folder.join(format!("{name}-{split}.conllu.gz")));
    let mut sentences = Vec::new();
    for (name, repeats) in TREEBANKS {
        for example in read(name, "train")? {
            let words: Vec<Word> = example.words.iter().map(|word| Word::new(word)).collect();
            sentences.extend(std::iter::repeat_n((words, example.tags), repeats));
        }
    }
    let mut perceptron = Perceptron::default();
    for _ in 0..EPOCHS {
        for at in 0..sentences.len() {
            let other = perceptron.random() as usize % (at + 1);
            sentences.swap(at, other);
        }
        sentences.iter().for_each(|(words, tags)| perceptron.learn(words, tags));
    }
    let tagger = perceptron.averaged();
    for (name, _) in TREEBANKS {
        report(name, &tagger, &read(name, "dev")?);
    }
    postil_files::write_atomically(output, |out| {
        let mut compressed = GzEncoder::new(out, Compression::best());
        tagger.write(&mut compressed)?;
        compressed.try_finish()
    })?;
    Ok(())
}

/// Prints the accuracy, and gives it.
fn report(name: &str, tagger: &Tagger, examples: &[Example]) -> f64 {
    let pairs: Vec<_> =
        examples.iter().flat_map(|example| example.tags.iter().zip(tagger.tag(&example.words))).collect();
    let scored = pairs.iter().filter(|(gold, _)| gold.is_some()).count();
    let right = pairs.iter().filter(|(gold, found)| **gold == Some(*found)).count();
    let accuracy = 100.0 * right as f64 / scored as f64;
    println!("{name}: {accuracy:.2}% of {scored} tokens; {} more have no gold tag", pairs.len() - scored);
    accuracy
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_the_weights_that_ship_are_accurate() {
    let data = PathBuf::from(std::env::var("POSTIL_DATA").unwrap());
    for (name, bar) in [("ewt", 94.0), ("genia", 97.0)] {
        let examples = treebank::read(&data.join(format!("treebanks/{name}-dev.conllu.gz"))).unwrap();
        assert!(report(name, Tagger::builtin(), &examples) >= bar, "{name}");
    }
}

struct Row {
    weights: [f32; Tag::COUNT],
    /// Each update times its step, from which the average over all steps follows.
    timed: [f64; Tag::COUNT],
    updates: u32,
}

/// An averaged perceptron with a margin, and with features dropped at random so that none is relied on alone.
#[derive(Default)]
struct Perceptron {
    rows: FxHashMap<Feature, Box<Row>>,
    step: f64,
    seed: u64,
}

impl Perceptron {
    fn random(&mut self) -> u32 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as u32
    }

    fn learn(&mut self, words: &[Word], gold: &[Option<Tag>]) {
        let mut tags = Vec::with_capacity(words.len());
        for gold in gold {
            self.step += 1.0;
            let seen: Vec<Feature> = features(words, &tags).filter(|_| self.random() % 100 >= 20).collect();
            let mut scores = [0.0; Tag::COUNT];
            for row in seen.iter().filter_map(|feature| self.rows.get(feature)) {
                scores.iter_mut().zip(row.weights).for_each(|(score, weight)| *score += weight);
            }
            let best =
                |scores: &[f32]| (0..Tag::COUNT).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default();
            tags.push(Tag::at(best(&scores)));
            if let Some(gold) = gold.map(Tag::index) {
                scores[gold] -= MARGIN;
                let rival = best(&scores);
                if rival != gold {
                    seen.iter().for_each(|&feature| self.update(feature, gold, rival));
                }
            }
        }
    }

    fn update(&mut self, feature: Feature, gold: usize, rival: usize) {
        let empty = || Box::new(Row { weights: [0.0; Tag::COUNT], timed: [0.0; Tag::COUNT], updates: 0 });
        let row = self.rows.entry(feature).or_insert_with(empty);
        row.updates += 1;
        for (tag, change) in [(gold, 1.0), (rival, -1.0)] {
            row.weights[tag] += change;
            row.timed[tag] += f64::from(change) * self.step;
        }
    }

    /// The features that mattered most, with their average weights in a byte each.
    fn averaged(self) -> Tagger {
        let average = |row: &Row| std::array::from_fn(|tag| f64::from(row.weights[tag]) - row.timed[tag] / self.step);
        let largest = |weights: &[f64; Tag::COUNT]| weights.iter().fold(0.0, |most, weight| weight.abs().max(most));
        let mut rows: Vec<_> = self.rows.iter().map(|(&feature, row)| (feature, average(row), row.updates)).collect();
        let scale = 127.0 / rows.iter().fold(0.0, |most, row| largest(&row.1).max(most));
        rows.sort_by_cached_key(|(feature, weights, updates)| {
            (-(1e3 * largest(weights) * f64::from(*updates).sqrt()) as i64, *feature)
        });
        rows.truncate(KEPT_FEATURES);
        let quantised = rows
            .into_iter()
            .map(|(feature, weights, _)| (feature, weights.map(|weight| (weight * scale).round() as i8)));
        Tagger { weights: quantised.collect() }
    }
}
