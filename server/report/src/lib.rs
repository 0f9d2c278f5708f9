//! Everything that Postil writes for people to read elsewhere. Users' text stays text in all of it.

pub mod citation;
pub mod escape;

/// `1 paper`, `30,000 records`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
