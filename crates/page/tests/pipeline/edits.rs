//! Exact, unique replacements.

use dsh_pages_page::apply_edits;

use crate::workspace::assert_holds;

#[track_caller]
fn check_refusal(text: &str, edits: &[(&str, &str)], code: &str, says: &str) {
    let error = apply_edits(text, edits).unwrap_err();
    assert_eq!(error.code, code);
    assert_holds(&error.message, &[says, "Nothing was changed."]);
}

#[test]
fn edits_apply_in_order() {
    assert_eq!(apply_edits("a 潮 c", &[("潮", "$0 b"), ("b c", "d")]).unwrap(), "a $0 d");
}

#[test]
fn line_endings_match_each_other_and_stay() {
    assert_eq!(
        apply_edits("a\r\nb\r\nc\r\n", &[("b\nc", "x\ny\nz")]).unwrap(),
        "a\r\nx\r\ny\r\nz\r\n"
    );
    assert_eq!(apply_edits("a\r\nb\r\nc", &[("\nb\n", "\n")]).unwrap(), "a\r\nc");
    assert_eq!(apply_edits("a\nb\nc\r\n", &[("a\r\nb", "x\r\ny")]).unwrap(), "x\ny\nc\r\n");
}

#[test]
fn a_miss_says_what_is_near() {
    let text = "one\n\tit’s  Two\nthree";
    let check = |old, says| check_refusal(text, &[("one", "1"), (old, "")], "edit-not-found", says);
    check(
        "  it’s Two",
        "Edit 2 of 2 matches nothing: the text on line 2 differs from `old` in whitespace",
    );
    check("two", "letter case");
    check("it's", "quotes");
    check("Two\nfour", "starts like line 2");
    check("one", "an earlier edit changed that text");
    check("five", "does not contain");
}

#[test]
fn several_matches_are_counted_and_placed() {
    check_refusal(
        "a\nb a\n\na",
        &[("a", "")],
        "edit-ambiguous",
        "matches 3 times, on lines 1, 2, 4.",
    );
    check_refusal("aaa", &[("aa", "")], "edit-ambiguous", "matches 2 times, on line 1.");
    check_refusal("a", &[("", "b")], "edit-empty", "Edit 1 of 1");
}
