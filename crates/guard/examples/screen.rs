//! Screens the files named on standard input, one a line, and prints findings and totals.
//!
//! `find docs -type f | cargo run --release -p dsh-pages-guard --example screen`
//!
//! The npm packages counted in `docs/secret-screening.md` are alpinejs@3.17.6 axios@1.23.0
//! bootstrap@5.3.9 chart.js@4.6.4 crypto-js@4.2.0 d3@7.9.2 echarts@6.1.0 htmx.org@4.0.2 jquery@4.1.0
//! jsrsasign@11.1.5 katex@0.19.6 leaflet@1.9.4 lodash@4.18.1 mermaid@13.0.0 moment@2.31.0
//! node-forge@1.7.0 plotly.js-dist-min@4.3.1 react-dom@18.3.1 three@0.160.1 vue@3.5.49.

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
