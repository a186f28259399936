//! The examples of the CommonMark and GFM specifications. docs/markdown.md explains the differences.

use crate::{corpus, render};

struct Example {
    number: usize,
    is_extension: bool,
    markdown: String,
    html: String,
}

fn examples(spec: &str) -> Vec<Example> {
    let fence = "`".repeat(32);
    let spec = spec.replace('→', "\t");
    let opening = format!("{fence} example");
    let parse = |(number, text): (usize, &str)| {
        let (label, text) = text.split_once('\n').unwrap();
        let text = format!("\n{}", text.split_once(&fence).unwrap().0);
        let (markdown, html) = text.split_once("\n.\n").unwrap();
        let markdown = format!("{}\n", markdown.strip_prefix('\n').unwrap_or(markdown));
        Example { number, is_extension: !label.is_empty(), markdown, html: html.to_owned() }
    };
    spec.split(&opening).enumerate().skip(1).map(parse).collect()
}

/// Removes what a page adds to every such element, and spellings that mean the same.
fn normalise(html: &str) -> String {
    let mut html = html.replace(" />", ">");
    for (from, to) in [
        ("checked=\"\"", "checked"),
        ("disabled=\"\"", "disabled"),
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&#39;", "'"),
        ("<div class=\"table\" tabindex=\"0\">", ""),
        ("</table></div>", "</table>"),
        (" tabindex=\"0\"", ""),
        (" class=\"long\"", ""),
        (" aria-label=\"Done\"", ""),
        (" aria-label=\"Not done\"", ""),
        ("checked disabled type=\"checkbox\"", "type=\"checkbox\" checked disabled"),
        ("disabled type=\"checkbox\"", "type=\"checkbox\" disabled"),
    ] {
        html = html.replace(from, to);
    }

    let mut pieces = html.split('<');
    let mut normal = pieces.next().unwrap().trim_start().to_owned();
    let (mut in_code, mut skips_end_tag) = (false, false);
    for piece in pieces {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        let name = tag.trim_start_matches('/').split(' ').next().unwrap();
        let is_added =
            tag.starts_with("a class=\"anchor\"") || (in_code && tag.starts_with("span c"));
        if is_added || std::mem::take(&mut skips_end_tag) {
            skips_end_tag = is_added;
            normal.push_str(text);
            continue;
        }
        let is_heading = matches!(name.as_bytes(), [b'h', b'1'..=b'6']);
        let tag = if is_heading { tag.split(" id=").next().unwrap() } else { tag };
        let blocks = "p ul ol li blockquote pre hr div table thead tbody tr th td";
        let is_block = is_heading || blocks.split(' ').any(|block| block == name);
        if is_block && !in_code {
            normal.truncate(normal.trim_end().len());
        }
        in_code = if name == "pre" { tag == "pre" } else { in_code };
        normal +=
            &format!("<{tag}>{}", if is_block && !in_code { text.trim_start() } else { text });
    }
    normal.trim_end().to_owned()
}

/// Exactly the listed examples differ.
fn check(examples: impl Iterator<Item = Example>, count: usize, differences: &[&[usize]]) {
    let examples: Vec<_> = examples.collect();
    assert_eq!(examples.len(), count);
    let mut surprises = String::new();
    for Example { number, markdown, html, .. } in examples {
        let (actual, expected) = (normalise(render(&markdown).body()), normalise(&html));
        if (actual != expected) != differences.concat().contains(&number) {
            surprises +=
                &format!("{number}: {markdown:?}\n  spec {expected:?}\n  ours {actual:?}\n");
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
#[cfg_attr(not(has_corpora), ignore = "../shared/corpora is absent")]
fn commonmark() {
    let spec = corpus("commonmark/spec.txt");
    let shown_as_text = [
        150, 156, 157, 158, 164, 172, 173, 174, 175, 178, 180, 182, 183, 184, 203, 493, 526, 538,
        615, 616, 617, 619, 625, 629, 630, 631,
    ];
    let balanced = [
        21, 31, 148, 151, 155, 162, 166, 176, 177, 186, 189, 346, 478, 479, 496, 632, 633, 645, 646,
    ];
    let attributes_changed = [152, 153, 154, 165, 170, 171, 477, 618];
    let comments_removed = [179, 181, 185, 310, 311, 627, 628];
    let bare_addresses_linked = [604, 608, 610, 613, 614];
    check(
        examples(&spec).into_iter(),
        655,
        &[
            &shown_as_text,
            &balanced,
            &attributes_changed,
            &comments_removed,
            &bare_addresses_linked,
        ],
    );
}

#[test]
#[cfg_attr(not(has_corpora), ignore = "../shared/corpora is absent")]
fn gfm_spec_extensions() {
    let spec = corpus("gfm/spec.txt");
    let balanced = [653];
    check(examples(&spec).into_iter().filter(|example| example.is_extension), 24, &[&balanced]);
}

#[test]
#[cfg_attr(not(has_corpora), ignore = "../shared/corpora is absent")]
fn gfm_extension_tests() {
    let spec = corpus("gfm/extensions.txt");
    let (has_no_expected_output, shown_as_text, footnote_ids) = ([20], [22], [23]);
    check(
        examples(&spec).into_iter(),
        28,
        &[&has_no_expected_output, &shown_as_text, &footnote_ids],
    );
}
