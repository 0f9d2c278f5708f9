//! Prints WordNet's other names for MeSH's diseases and chemicals: `wordnet_synonyms /usr/share/wordnet`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use postil_vocab::{Category, Origin, Vocabulary};

/// WordNet's lexicographer files for artifacts (which hold its drugs), states and substances.
const FILES: [(&str, Category); 3] =
    [("06", Category::Chemical), ("26", Category::Disease), ("27", Category::Chemical)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name WordNet's folder")?);
    let nouns = std::fs::read_to_string(folder.join("data.noun"))?;
    let mut parts = postil_mesh::builtin().parts().clone().unlearned();
    parts.corrections.retain(|corrections| corrections.origin() != Origin::WordNet);
    let vocabulary = Vocabulary::new(parts);
    let everyday: BTreeSet<&str> = [
        include_str!("../../../assets/concepts/common-words.txt"),
        include_str!("../../../assets/concepts/familiar-words.txt"),
    ]
    .into_iter()
    .flat_map(str::lines)
    .collect();

    let (mut synsets, mut senses) = (Vec::new(), BTreeMap::<String, usize>::new());
    for line in nouns.lines().filter(|line| !line.starts_with(' ')) {
        let fields: Vec<&str> = line.split(' ').collect();
        let names = fields[4..].iter().step_by(2).take(usize::from_str_radix(fields[3], 16)?);
        let names: Vec<String> = names.map(|name| name.replace('_', " ")).collect();
        names.iter().for_each(|name| *senses.entry(name.to_lowercase()).or_default() += 1);
        synsets.extend(FILES.iter().find(|(file, _)| *file == fields[1]).map(|&(_, category)| (category, names)));
    }

    println!("postil terms 1\n# From WordNet 3.0, by the wordnet_synonyms example.");
    for (category, names) in synsets {
        let has_one_sense = |name: &&String| senses[&name.to_lowercase()] == 1;
        let mut known = names.iter().filter(has_one_sense).filter_map(|name| vocabulary.lookup(name));
        let Some(concept) =
            known.next().filter(|&first| first.category() == category && known.all(|other| other == first))
        else {
            continue;
        };
        let is_distinct = |name: &&String| {
            name.len() > 4 && !name.to_lowercase().split([' ', '-']).all(|word| everyday.contains(word))
        };
        let is_new = |name: &&String| vocabulary.lookup(name).is_none() && !name.starts_with("atomic number");
        let new: Vec<&str> =
            names.iter().filter(has_one_sense).filter(is_distinct).filter(is_new).map(String::as_str).collect();
        if !new.is_empty() {
            println!("{} = {} {}", new.join(" | "), concept.id(), concept.name());
        }
    }
    Ok(())
}
