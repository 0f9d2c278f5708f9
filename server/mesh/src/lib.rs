//! The built-in vocabulary: MeSH and human genes.

use std::sync::LazyLock;

use postil_vocab::{Layer, Vocabulary};

#[repr(C, align(8))]
struct Aligned<Bytes: ?Sized>(Bytes);

static MESH: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/mesh.image")));
static GENES: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/genes.image")));

fn layer(image: &'static Aligned<[u8]>) -> Layer {
    Layer::embedded(&image.0).expect("the build script wrote this image")
}

/// The vocabulary as installed, with nothing of the user's.
pub fn builtin() -> Vocabulary {
    static BUILTIN: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(vec![layer(MESH), layer(GENES)]));
    BUILTIN.clone()
}
