mod citations;
mod client;
mod failures;
mod margin;
