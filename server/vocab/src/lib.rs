//! Vocabularies, and finding their concepts in a text.
