//! The language of a document, and the few words that the page adds to it.

const SAMPLE_BYTES: usize = 4 * 1024;
const SEARCHED_BYTES: usize = 256 * 1024;

pub struct Labels {
    pub contents: &'static str,
    pub footnotes: &'static str,
    pub back: &'static str,
    pub done: &'static str,
    pub to_do: &'static str,
    /// Note, tip, important, warning, caution.
    pub alerts: [&'static str; 5],
}

const ENGLISH: Labels = Labels {
    contents: "Contents",
    footnotes: "Footnotes",
    back: "Back to the text",
    done: "Done",
    to_do: "Not done",
    alerts: ["Note", "Tip", "Important", "Warning", "Caution"],
};

const SIMPLIFIED_CHINESE: Labels = Labels {
    contents: "目录",
    footnotes: "脚注",
    back: "返回正文",
    done: "已完成",
    to_do: "未完成",
    alerts: ["说明", "提示", "重要", "警告", "当心"],
};

const TRADITIONAL_CHINESE: Labels = Labels {
    contents: "目錄",
    footnotes: "註腳",
    back: "返回正文",
    done: "已完成",
    to_do: "未完成",
    alerts: ["說明", "提示", "重要", "警告", "當心"],
};

/// Frequent words that few other languages share. The first language wins a tie.
const COMMON_WORDS: [(&str, [&str; 8]); 7] = [
    ("en", ["the", "and", "of", "to", "is", "with", "for", "that"]),
    ("de", ["der", "und", "das", "ist", "nicht", "mit", "für", "ein"]),
    ("fr", ["le", "les", "et", "est", "pour", "dans", "une", "du"]),
    ("es", ["el", "los", "las", "y", "es", "por", "del", "más"]),
    ("pt", ["não", "uma", "com", "os", "é", "em", "da", "são"]),
    ("it", ["il", "di", "che", "è", "della", "gli", "sono", "non"]),
    ("nl", ["het", "een", "van", "niet", "voor", "zijn", "dat", "ook"]),
];

pub struct Locale {
    pub tag: String,
}

impl Locale {
    pub fn new(declared: Option<&str>, markdown: &str) -> Self {
        let declared = declared.map(|tag| tag.replace('_', "-")).filter(|tag| is_tag(tag));
        Self { tag: declared.unwrap_or_else(|| detect(&sample(markdown)).to_owned()) }
    }

    pub fn labels(&self) -> &'static Labels {
        if !self.has_subtag(0, &["zh"]) {
            &ENGLISH
        } else if self.has_subtag(1, &["hant", "tw", "hk", "mo"]) {
            &TRADITIONAL_CHINESE
        } else {
            &SIMPLIFIED_CHINESE
        }
    }

    pub fn is_right_to_left(&self) -> bool {
        self.has_subtag(0, &["ar", "fa", "he", "ur"])
    }

    fn has_subtag(&self, index: usize, any_of: &[&str]) -> bool {
        let subtag = self.tag.split('-').nth(index).unwrap_or_default();
        any_of.iter().any(|candidate| subtag.eq_ignore_ascii_case(candidate))
    }
}

/// Chinese, Japanese and Korean letters and punctuation.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{fe30}'..='\u{fe6f}' | '\u{ff00}'..='\u{ffef}'
        | '\u{20000}'..='\u{3ffff}')
}

fn is_tag(tag: &str) -> bool {
    let language = tag.split('-').next().unwrap_or_default();
    matches!(language.len(), 2 | 3) && tag.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
}

/// The start of the document, without its fenced code.
fn sample(markdown: &str) -> String {
    let mut sample = String::new();
    let mut in_code = false;
    for line in markdown[..markdown.floor_char_boundary(SEARCHED_BYTES)].split_inclusive('\n') {
        let room = SAMPLE_BYTES.saturating_sub(sample.len());
        if room < 4 {
            break;
        } else if line.trim_start().starts_with("```") {
            in_code = !in_code;
        } else if !in_code {
            sample.push_str(&line[..line.floor_char_boundary(room)]);
        }
    }
    sample
}

fn detect(sample: &str) -> &'static str {
    let is_latin = |c: char| c.is_ascii_alphabetic() || ('À'..='ž').contains(&c);
    let words: Vec<&str> =
        sample.split_ascii_whitespace().filter(|word| word.chars().all(is_latin)).collect();
    by_script(sample, words.len()).unwrap_or_else(|| {
        let count = |common: &[&str]| words.iter().filter(|word| common.contains(word)).count();
        let scores = COMMON_WORDS.iter().rev().map(|(tag, common)| (*tag, count(common)));
        let best = scores.max_by_key(|(_, score)| *score);
        best.filter(|(_, score)| *score >= 3).map_or("en", |(tag, _)| tag)
    })
}

/// The language of the main script, if that outweighs the Latin words.
fn by_script(sample: &str, latin_words: usize) -> Option<&'static str> {
    let letters: Vec<char> = sample.chars().filter(|c| *c >= '\u{370}').collect();
    let within = |first, last| letters.iter().filter(|c| (first..=last).contains(*c)).count();
    let among = |set: &str| letters.iter().filter(|c| set.contains(**c)).count();
    let (han, kana) = (within('\u{3400}', '\u{9fff}'), within('\u{3041}', '\u{30fa}'));
    // Letters are divided by the length of a word.
    let scripts = [
        ("zh-Hans", han + kana),
        ("ko", within('\u{ac00}', '\u{d7af}')),
        ("ru", within('\u{400}', '\u{4ff}') / 4),
        ("el", within('\u{370}', '\u{3ff}') / 4),
        ("he", within('\u{590}', '\u{5ff}') / 4),
        ("ar", within('\u{600}', '\u{6ff}') / 4),
        ("hi", within('\u{900}', '\u{97f}') / 4),
        ("th", within('\u{e00}', '\u{e7f}') / 4),
    ];
    let (tag, weight) = scripts.into_iter().max_by_key(|(_, weight)| *weight)?;
    (weight > latin_words).then(|| match tag {
        "zh-Hans" if kana * 5 > han => "ja",
        "zh-Hans" if among("這個們為說對與時會來國體學") > among("这个们为说对与时会来国体学") => {
            "zh-Hant"
        }
        "ru" if among("іїє") > among("ыэъ") => "uk",
        "ar" if among("پچژگکی") > among("ةيك") => "fa",
        _ => tag,
    })
}
