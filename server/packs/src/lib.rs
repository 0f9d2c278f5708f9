//! A pack is a folder with a label scheme (`pack.toml`), a grammar (`main.jape`) and lexicons (`lists.def`).

mod builtin;
mod manifest;
mod outcome;
mod pack;

pub use manifest::{LabelDefinition, Scope};
pub use outcome::{Firing, Label, Outcome};
pub use pack::{Concept, Pack};
pub use postil_jape::{Disk, Problem, Rule, Severity, SourceFile, Sources, Stopped, Symbol};
