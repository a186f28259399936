//! Screens the files named on standard input, one a line, and prints findings and totals.
//!
//! `find docs -type f | cargo run --release -p dsh-pages-guard --example screen`

use std::time::{Duration, Instant};
use std::{fs, io};

fn main() -> io::Result<()> {
    let (mut files, mut flagged, mut findings, mut bytes, mut shown) = (0, 0, 0, 0, 0);
    let mut spent = Duration::ZERO;
    for path in io::stdin().lines() {
        let path = path?;
        let content = fs::read(&path)?;
        let started = Instant::now();
        let found = dsh_pages_guard::screen(&content, &mut |piece| {
            shown += piece.len() as u64;
            false
        });
        spent += started.elapsed();
        for finding in &found {
            println!("{path}:{}: {}", finding.line, finding.kind);
        }
        files += 1;
        flagged += usize::from(!found.is_empty());
        findings += found.len();
        bytes += content.len() as u64;
    }
    let megabytes = bytes as f64 / 1e6;
    println!("{findings} findings in {flagged} of {files} files ({megabytes:.1} MB)");
    println!(
        "{:.0} MB/s; {:.1} bytes shown to the host for each byte screened",
        megabytes / spent.as_secs_f64(),
        shown as f64 / bytes as f64
    );
    Ok(())
}
