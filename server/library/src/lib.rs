//! The local literature.
