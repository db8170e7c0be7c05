//! Rebuilds the bundled pack from NLTK's copy of WordNet 3.0:
//!
//! ```sh
//! cargo run --release -p affect-wordnet --no-default-features --example pack -- WORDNET_DIR
//! ```

use affect_wordnet::WordNet;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name the folder of WordNet 3.0")?;
    let pack = WordNet::open(folder).map_err(|error| error.to_string())?.to_pack();
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/data/wordnet-3.0.pack"), pack)?)
}
