//! The built-in vocabulary: MeSH, human genes, and the corrections that ship with them.

use std::path::Path;
use std::sync::LazyLock;

use postil_vocab::{Corrections, Layer, Origin, Parts, Store, Vocabulary, Weights};

#[repr(C, align(8))]
struct Aligned<Bytes: ?Sized>(Bytes);

static MESH: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/mesh.image")));
static GENES: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/genes.image")));
static WEIGHTS: &Aligned<[u8]> = &Aligned(*include_bytes!("../../../assets/concepts/learned.weights"));

macro_rules! corrections {
    ($origin:ident, $file:literal) => {
        Corrections::new(Origin::$origin, $file, include_str!(concat!("../../../assets/concepts/", $file)))
    };
}

fn parts() -> postil_files::Result<Parts> {
    Ok(Parts {
        mesh: Layer::embedded(&MESH.0)?,
        genes: Layer::embedded(&GENES.0)?,
        added: Vec::new(),
        corrections: vec![
            corrections!(WordNet, "wordnet.txt"),
            corrections!(Listed, "synonyms.txt"),
            corrections!(Listed, "false-friends.txt"),
            corrections!(Learned, "learned.txt"),
        ],
        weights: Weights::embedded(&WEIGHTS.0)?,
    })
}

/// The vocabulary as installed, with nothing of the user's.
pub fn builtin() -> Vocabulary {
    static BUILTIN: LazyLock<Vocabulary> =
        LazyLock::new(|| Vocabulary::new(parts().expect("these images were written for this build")));
    BUILTIN.clone()
}

/// The built-in vocabulary with whatever the user and the project have added, replaced, learned and corrected.
pub fn in_force(data_folder: &Path, project_root: Option<&Path>) -> postil_files::Result<Vocabulary> {
    Store::new(data_folder, project_root).load(builtin())
}
