//! Cargo cannot see which files `include_dir!` embeds.

fn main() {
    println!("cargo::rerun-if-changed=../../rules");
}
