//! Seeded properties: what must hold for any credential, encoding, position and input.

mod support;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use dsh_pages_guard::{MAX_FINDINGS, screen, screen_held};
use fastrand::Rng;
use miniz_oxide::deflate::compress_to_vec;
use support::{expand, shapes};

fn host(credential: &str) -> impl FnMut(&[u8]) -> bool {
    move |bytes| memchr::memmem::find(bytes, credential.as_bytes()).is_some()
}

fn github_token(rng: &mut Rng) -> String {
    expand("ghp_‹a36›", rng)
}

/// Of any shape, also with parts that look like escapes.
fn credential(rng: &mut Rng) -> String {
    let mut credential = expand("h_‹a6›", rng);
    for _ in 0..rng.usize(..40) {
        match rng.usize(..30) {
            0 => credential += rng.choice(["%41", "\\n", "&amp;", "<b>", "密"]).unwrap(),
            _ => credential.push(rng.char('!'..='~')),
        }
    }
    credential
}

fn each_byte(text: &str, encode: impl Fn(u8) -> String) -> String {
    text.bytes().map(encode).collect()
}

fn each_char(text: &str, encode: impl Fn(u32) -> String) -> String {
    text.chars().map(|letter| encode(letter.into())).collect()
}

fn wrap(text: &str, width: usize, line_break: &str) -> String {
    let lines: Vec<_> = text.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
    lines.join(line_break)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    [b"\x1f\x8b\x08\x08\0\0\0\0\0\x03a.txt\0", &compress_to_vec(bytes, 1)[..], &[0; 8]].concat()
}

fn zip_entry(bytes: &[u8]) -> Vec<u8> {
    let header = [&b"PK\x03\x04\x14\0\x08\0\x08\0"[..], &[0; 16], b"\x05\0\0\0a.xml"].concat();
    [header, compress_to_vec(bytes, 1)].concat()
}

/// Spellings that a reader, a browser or a parser turns back into the text.
fn escapings(text: &str) -> Vec<String> {
    let unless_plain = |escape: fn(u32) -> String| {
        let spell = |c: char| if c.is_alphanumeric() { c.to_string() } else { escape(c.into()) };
        text.chars().map(spell).collect()
    };
    let html = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    vec![
        text.to_owned(),
        html(text),
        each_byte(text, |byte| format!("%{byte:02X}")),
        each_byte(text, |byte| format!("\\x{byte:02x}")),
        each_char(text, |code| format!("&#{code};")),
        each_char(text, |code| format!("\\u{code:04x}")),
        unless_plain(|code| format!("%{code:02x}")),
        unless_plain(|code| format!("&#x{code:X};")),
        unless_plain(|code| format!("\\{}", char::from_u32(code).unwrap())),
        text.chars()
            .map(|c| format!("<span class=\"s\">{}</span>", html(&c.to_string())))
            .collect(),
    ]
}

/// Ways to store a whole file.
fn containers(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.replace('\n', "\r\n").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        [&[0x89], &utf16(text, u16::to_le_bytes)[..]].concat(),
        gzip(text.as_bytes()),
        [&[0x89, 0][..], &[0xe0; 200], text.as_bytes(), &[0xff; 200]].concat(),
        [zip_entry(b"first"), zip_entry(&gzip(text.as_bytes()))].concat(),
    ]
}

/// Puts the text on line 3, at any offset within a block of the scanner.
fn on_line_3(text: &str, rng: &mut Rng) -> String {
    format!("# Notes\n\n{}see {text} for more.\nThe end.\n", "a ".repeat(rng.usize(..70)))
}

#[test]
fn a_held_credential_is_found_in_any_encoding_at_any_alignment() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let credential = credential(rng);
        let mut spellings = escapings(&credential);
        for before in 0..3 {
            let padded =
                format!("{}{credential}{}", ":".repeat(before), "!".repeat(rng.usize(..3)));
            let base64 = STANDARD.encode(&padded);
            spellings.extend([
                format!("{}{base64}", "x".repeat(rng.usize(..4))),
                URL_SAFE_NO_PAD.encode(&padded),
                wrap(&base64, rng.usize(8..77), "\r\n  "),
                wrap(&base64, 16, "\\n"),
                base64.replace('+', "%2B").replace('/', "\\/"),
                "f".repeat(before) + &each_byte(&credential, |byte| format!("{byte:02x}")),
                each_byte(&padded, |byte| format!("{byte:02X}")),
            ]);
        }
        let mut files: Vec<_> = spellings.iter().map(|text| on_line_3(text, rng).into()).collect();
        files.extend(containers(&on_line_3(&credential, rng)));
        for file in files {
            let context = format!("{credential} in {}", String::from_utf8_lossy(&file));
            let found = screen_held(&file, &mut host(&credential)).expect(&context);
            assert_eq!((found.held, found.line), (true, 3), "{context}");
            assert_eq!(screen_held(&file, &mut host("another credential")), None);
        }
    }
}

#[test]
fn a_token_has_one_finding_however_it_is_written() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let token = github_token(rng);
        let expected = shapes(on_line_3(&token, rng));
        assert_eq!((expected.len(), expected[0].line), (1, 3));
        assert!(!format!("{expected:?}").contains(&token[4..12]));

        let mut spellings = escapings(&token);
        spellings.push(wrap(&token, rng.usize(1..40), "\n"));
        spellings.push(format!("API_KEY={token} and again {token}"));
        spellings.push(STANDARD.encode(&token));
        let mut files: Vec<_> = spellings.iter().map(|text| on_line_3(text, rng).into()).collect();
        files.extend(containers(&on_line_3(&token, rng)));
        for file in files {
            assert_eq!(shapes(&file), expected, "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn a_password_has_one_fingerprint_in_source_and_rendering() {
    let password = expand("‹a8›&7‹a4›", &mut Rng::with_seed(1));
    let source = shapes(format!("\"password\": \"{password}\""));
    let rendered = shapes(format!(
        "<span class=\"k\">&quot;password&quot;</span>: <span>&quot;{}&quot;</span>",
        password.replace('&', "&amp;")
    ));
    assert_eq!((source.len(), &source), (1, &rendered));
}

/// Whether a script is inlined, or a note is in a picture, makes no difference to what is found.
#[test]
fn every_kind_of_secret_is_found_in_a_data_address_and_amid_binary() {
    let address = |file: &[u8]| format!("data:text/plain;base64,{}", STANDARD.encode(file));
    let secrets = [
        "/* 配置 */ const db = { password: \"‹a6›7‹a8›\" };",
        "数据库密码：‹l3›7‹L4›",
        "postgres://app:‹a6›7‹a8›@db.internal/app",
        "ghp_‹a36›",
    ];
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let secret = expand(secrets[seed as usize % secrets.len()], rng);
        let expected = shapes(on_line_3(&secret, rng));
        assert_eq!(expected.len(), 1, "{secret}");

        let script = format!("{}{secret}", "\n".repeat(rng.usize(..9)));
        let frame = format!("<p>\n<script src=\"{}\">", address(script.as_bytes()));
        for file in [script.as_bytes(), frame.as_bytes(), &gzip(script.as_bytes())] {
            assert_eq!(shapes(on_line_3(&address(file), rng)), expected, "{secret}");
        }

        let mut noise = || (0..rng.usize(..2000)).map(|_| rng.u8(0x80..)).collect::<Vec<_>>();
        let parts =
            [&noise(), &b"\n\0"[..], &noise(), b"\n", &noise(), secret.as_bytes(), &noise()];
        assert_eq!(shapes(parts.concat()), expected, "{secret}");
    }
}

#[test]
fn keys_that_start_alike_are_separate_findings() {
    let key = "-----BEGIN PRIVATE‹› KEY-----⏎MIIEvQIBADANBgkqhkiG⏎‹b64›⏎-----END PRIVATE KEY-----⏎";
    let found = shapes(expand(&key.repeat(2), &mut Rng::with_seed(1)));
    assert_eq!(found.iter().map(|finding| finding.line).collect::<Vec<_>>(), [1, 5]);
}

#[test]
fn a_held_token_comes_first_and_is_not_also_offered_as_allowable() {
    let rng = &mut Rng::with_seed(1);
    let (other, held) = (github_token(rng), github_token(rng));
    let text = format!("{other}\n{}{held}\n", "Filler, to pass a batch.\n".repeat(20_000));
    let found = screen(text.as_bytes(), &mut host(&held));
    let summary: Vec<_> = found.iter().map(|finding| (finding.held, finding.line)).collect();
    assert_eq!(summary, [(true, 20_002), (false, 1)]);
}

#[test]
fn findings_past_the_cap_cannot_be_allowed() {
    let rng = &mut Rng::with_seed(1);
    let mut text: String = (0..MAX_FINDINGS).map(|_| github_token(rng) + "\n").collect();
    assert_eq!(shapes(&text).iter().filter(|finding| !finding.held).count(), MAX_FINDINGS);
    assert_eq!(shapes(&text).len(), MAX_FINDINGS);

    text += &github_token(rng);
    let found = shapes(&text);
    assert_eq!((found.len(), found[0].held), (MAX_FINDINGS + 1, true));
}

#[test]
fn an_archive_past_the_limits_is_a_finding() {
    let nested = |depth| (0..depth).fold(b"harmless ".repeat(99), |inner, _| gzip(&inner));
    assert_eq!(shapes(nested(4)), []);
    assert_eq!(shapes(nested(5))[0].kind, "an archive too large to screen");
    assert_eq!(shapes(zip_entry(b"a").repeat(10_001))[0].kind, "an archive too large to screen");
}

#[test]
fn a_small_clean_page_costs_one_call_to_the_host() {
    let mut calls = 0;
    let page = "<p>Internationalisation &amp; 100%25 of <b>it</b></p>\n".repeat(200);
    screen(page.as_bytes(), &mut |_| {
        calls += 1;
        false
    });
    assert_eq!(calls, 1);
}

#[test]
fn arbitrary_bytes_never_panic() {
    let fragments = "ghp_ sk- eyJ .eyJ ya29. SG. AKIA password= token: \" ' :// @ : &# &#x ; &amp; \
        % \\ \\u \\u{ \\ud83d <span class=\" > </span> \n \r \0 a\0b\0c\0d\0 BEGIN PRIVATE KEY \
        ----- Authorization: Basic 密码： + . aB3dE6gH9jK2 \n| | \n``` , password -p --token mysql \n-|-\n 是 ） ) “ ;base64, PK\x03\x04";
    let fragments: Vec<_> = fragments.split(' ').chain([" ", "BEGIN PRIVATE KEY--"]).collect();
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let mut bytes = Vec::new();
        for _ in 0..rng.usize(..60) {
            match rng.usize(..8) {
                0 => bytes.push(rng.u8(..)),
                _ => bytes.extend(rng.choice(&fragments).unwrap().bytes()),
            }
        }
        if seed % 10 == 0 {
            bytes = gzip(&bytes);
            let damaged = rng.usize(..bytes.len());
            bytes[damaged] = rng.u8(..);
        }
        let found = screen(&bytes, &mut host("aB3dE6gH9jK2+"));
        assert!(found.iter().all(|finding| finding.line >= 1));
    }
}

#[test]
fn a_held_credential_is_found_where_a_large_text_is_cut_for_the_host() {
    let credential = "held! not base64, on one line";
    for offset in [0, 1, credential.len() - 1, credential.len()] {
        let text = format!("{}{credential}{}", ".".repeat((512 << 10) - offset), ".".repeat(100));
        assert!(screen_held(text.as_bytes(), &mut host(credential)).is_some(), "{offset}");
    }
}
