//! The three commands that use the network, against a mock on the loopback address.

mod mock;
mod pull;
mod sync;
