//! Packs deunicode's ASCII spellings of letters and digits, which as they come would be an eighth
//! of the component. `src/pages/id.rs` unpacks the block that it needs.

use std::{env, fs, path::Path};

const BLOCK_LENGTH: u32 = 1024;

/// One line for each character, deflated. Empty if no character has a spelling.
fn packed_block(block: u32) -> Vec<u8> {
    let spell = |code| {
        let letter = char::from_u32(code).filter(|c| c.is_alphanumeric());
        letter.and_then(deunicode::deunicode_char).unwrap_or(" ").replace('\n', " ")
    };
    let lines: Vec<_> = (block * BLOCK_LENGTH..(block + 1) * BLOCK_LENGTH).map(spell).collect();
    if lines.iter().all(|line| line == " ") {
        return Vec::new();
    }
    miniz_oxide::deflate::compress_to_vec(lines.join("\n").to_ascii_lowercase().as_bytes(), 9)
}

fn main() {
    let mut blocks: Vec<_> = (0..=u32::from(char::MAX) / BLOCK_LENGTH).map(packed_block).collect();
    while blocks.pop_if(|block| block.is_empty()).is_some() {}
    let blocks: String = blocks.iter().map(|block| format!("&{block:?},")).collect();
    let source = format!(
        "const BLOCK_LENGTH: usize = {BLOCK_LENGTH}; static BLOCKS: &[&[u8]] = &[{blocks}];"
    );
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("spellings.rs"), source).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
