//! The models. Numbers in, numbers out: nothing here knows of text, files or vocabularies.

pub mod embed;
pub mod link;
