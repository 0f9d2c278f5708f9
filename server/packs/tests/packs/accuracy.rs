//! Sentence roles against the sections of structured abstracts, whose names the pack is not shown.
//! The rules were written on the abstracts with an even PMID. Those with an odd one are held out.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use postil_packs::{Label, Pack};
use postil_text::Paragraph;
use regex::Regex;

use crate::abstracts::ROLES;

const CATEGORIES: [&str; 5] = ["BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS"];

/// Each sentence's true role, and the label that it got.
fn judged(parity: u32) -> Vec<(&'static str, Option<Label>)> {
    let data = std::env::var("POSTIL_DATA").expect("POSTIL_DATA names the folder of real data");
    let mut xml = String::new();
    postil_files::open(&Path::new(&data).join("pubmed/pubmed21n1298.xml.gz"))
        .unwrap()
        .read_to_string(&mut xml)
        .unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rules/abstracts");
    let pack = Pack::load(&folder, &folder).unwrap();
    let (pmid, tag) = (Regex::new("<PMID[^>]*>([0-9]+)").unwrap(), Regex::new("<[^>]*>").unwrap());

    let mut sentences = Vec::new();
    for record in xml.split("<PubmedArticle>").skip(1) {
        let Some((before, _)) = record.split_once("</Abstract>") else { continue };
        let section = |element: &str| {
            let (attributes, content) = element.split_once('>')?;
            let role = CATEGORIES.iter().position(|name| attributes.contains(&format!("NlmCategory=\"{name}\"")))?;
            let text = tag.replace_all(content.split_once("</AbstractText>")?.0, "");
            Some((ROLES[role], quick_xml::escape::unescape(&text).unwrap().into_owned()))
        };
        let sections: Vec<_> =
            before.split("<AbstractText").skip(1).map(section).collect::<Option<_>>().unwrap_or_default();
        if sections.len() < 2 || pmid.captures(record).unwrap()[1].parse::<u32>().unwrap() % 2 != parity {
            continue;
        }
        let (mut text, mut starts) = (String::new(), Vec::new());
        for (_, section) in &sections {
            starts.push(text.len());
            text.extend([section, " "]);
        }
        let paragraph = Paragraph::new(text);
        let labels = pack.apply(&paragraph, &[]).labels;
        for sentence in paragraph.sentences() {
            let role = sections[starts.partition_point(|&start| start <= sentence.span.start) - 1].0;
            let label = labels.iter().find(|label| label.span == sentence.span && ROLES.contains(&&*label.label));
            sentences.push((role, label.cloned()));
        }
    }
    sentences
}

/// Prints the figures of each role too.
fn weighted_f1(sentences: &[(&str, Option<Label>)]) -> f64 {
    let mut weighted = 0.0;
    for role in ROLES {
        let given = |label: &Option<Label>| label.as_ref().is_some_and(|label| label.label == role);
        let relevant = sentences.iter().filter(|(truth, _)| *truth == role).count() as f64;
        let found = sentences.iter().filter(|(_, label)| given(label)).count() as f64;
        let right = 100.0 * sentences.iter().filter(|(truth, label)| *truth == role && given(label)).count() as f64;
        let f1 = 2.0 * right / (relevant + found);
        println!("{role:12} precision {:.1}  recall {:.1}  F1 {f1:.1}  of {relevant}", right / found, right / relevant);
        weighted += f1 * relevant / sentences.len() as f64;
    }
    let unlabelled = sentences.iter().filter(|(_, label)| label.is_none()).count();
    println!("weighted F1 {weighted:.1} on {} sentences, {unlabelled} unlabelled", sentences.len());
    weighted
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_roles_of_held_out_abstracts() {
    assert!(weighted_f1(&judged(1)) >= 78.0);
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_scores_are_each_rules_precision() {
    let sentences = judged(0);
    weighted_f1(&sentences);
    let mut by_rule = BTreeMap::<&str, (&Label, Vec<&str>)>::new();
    for (truth, label) in &sentences {
        if let Some(label) = label {
            by_rule.entry(&label.rules[0].name).or_insert((label, Vec::new())).1.push(truth);
        }
    }
    let mut wrong = Vec::new();
    for (rule, (label, truths)) in by_rule {
        let count = |role: &str| truths.iter().filter(|truth| **truth == role).count();
        let precision = count(&label.label) as f64 / truths.len() as f64;
        println!("{rule:32} precision {precision:.2}  true roles {:?}", ROLES.map(count));
        // A heading that is left in the text has no precision to measure here, since the names are hidden.
        if !rule.ends_with("FromHeading") && (precision - label.score).abs() > 0.03 {
            wrong.push(rule);
        }
    }
    assert!(wrong.is_empty(), "these rules need new scores: {wrong:?}");
}
