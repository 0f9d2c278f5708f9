//! Everything that Postil writes for people to read elsewhere. Users' text stays text in all of it.

pub mod citation;
pub mod escape;
