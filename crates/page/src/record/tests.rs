use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Provenance::{InFolder, Kept, Named, Reached, Rendered};
use super::Retention::{Unknown, WhileInFolder, WhileReferenced};
use super::*;

fn pinned(path: &str) -> Retention {
    Retention::Pinned(Digest::of(path))
}

fn set(names: &str) -> BTreeSet<String> {
    names.split_whitespace().map(String::from).collect()
}

/// Each row is a name, its retention and the names that it refers to.
fn records(rows: &[(&str, Retention, &str)]) -> Records {
    let record = |(name, retention, targets): &(&str, Retention, &str)| {
        ((*name).to_owned(), Record { retention: retention.clone(), refers_to: set(targets) })
    };
    rows.iter().map(record).collect()
}

/// Every file is read from the path `new`.
fn resolved(is_folder: bool, rows: &[(&str, Provenance, &str)]) -> Resolved {
    let file = |&(name, provenance, targets): &(&str, Provenance, &str)| {
        let origin = Some("new".to_owned());
        (name.to_owned(), ResolvedFile { provenance, origin, refers_to: set(targets) })
    };
    Resolved { is_folder, files: rows.iter().map(file).collect() }
}

#[test]
fn a_files_retention_follows_from_its_last_one_and_how_it_came() {
    let earlier = [WhileReferenced, WhileInFolder, pinned("old"), Unknown];
    // Whether a folder is published, how the file came, and what becomes of each of `earlier`.
    #[rustfmt::skip]
    let table = [
        (false, None,           [None,                  Some(WhileInFolder),   Some(pinned("old")), Some(Unknown)]),
        (true,  None,           [None,                  None,                  Some(pinned("old")), Some(Unknown)]),
        (false, Some(Kept),     [None,                  Some(WhileInFolder),   Some(pinned("old")), Some(Unknown)]),
        (false, Some(Reached),  [Some(WhileReferenced), Some(WhileInFolder),   Some(pinned("new")), Some(Unknown)]),
        (true,  Some(Reached),  [Some(WhileReferenced), Some(WhileReferenced), Some(pinned("new")), Some(Unknown)]),
        (true,  Some(InFolder), [Some(WhileInFolder),   Some(WhileInFolder),   Some(pinned("new")), Some(WhileInFolder)]),
        (true,  Some(Rendered), [Some(WhileInFolder),   Some(WhileInFolder),   Some(WhileInFolder), Some(WhileInFolder)]),
        (false, Some(Named),    [Some(pinned("new")),   Some(pinned("new")),   Some(pinned("new")), Some(pinned("new"))]),
    ];
    for (is_folder, provenance, expected) in table {
        let actual = earlier.clone().map(|earlier| {
            let new = resolved(is_folder, provenance.map(|how| ("a", how, "")).as_slice());
            reconcile(&records(&[("a", earlier, "")]), new).remove("a").map(|file| file.retention)
        });
        assert_eq!(actual, expected, "folder: {is_folder}, {provenance:?}");
    }
}

#[test]
fn a_referenced_file_stays_as_long_as_something_that_stays_leads_to_it() {
    let old = records(&[
        ("css", WhileReferenced, "font"),
        ("font", WhileReferenced, ""),
        ("ping", WhileReferenced, "pong"),
        ("pong", WhileReferenced, "ping"),
        ("theme", pinned("old"), "logo"),
        ("logo", WhileReferenced, ""),
        ("guide", WhileInFolder, "photo"),
        ("photo", WhileReferenced, ""),
    ]);
    let table: [(bool, &[_], &str); 8] = [
        (false, &[], "css font ping pong"),
        (true, &[], "css font ping pong guide photo"),
        (false, &[("page", Reached, "css")], "ping pong"),
        (false, &[("page", Reached, "pong")], "css font"),
        (false, &[("page", Reached, "css"), ("css", Reached, "")], "font ping pong"),
        (false, &[("theme", Named, "font")], "css ping pong logo"),
        (false, &[("guide", Kept, "css")], "ping pong"),
        (false, &[("ping", Kept, "css")], "css font ping pong"),
    ];
    for (is_folder, files, expected) in table {
        let after = reconcile(&old, resolved(is_folder, files));
        let dropped = old.keys().filter(|name| !after.contains_key(*name)).cloned();
        assert_eq!(BTreeSet::from_iter(dropped), set(expected), "folder: {is_folder}, {files:?}");
    }
}

#[test]
fn records_are_spelled_as_published_pages_have_them() {
    let page = records(&[
        ("a", WhileReferenced, ""),
        ("b", pinned("e"), "a"),
        ("c", WhileInFolder, ""),
        ("d", Unknown, ""),
    ]);
    // The SHA-1 of `a` starts with 86f7e437, `b` with e9d71f5e, `d` 3c363836 and `e` 58e6b3a4.
    let note = "* 58e6b3a4=e9d71f5e ?3c363836 e9d71f5e:86f7e437 ~86f7e437";
    assert_eq!(stored::write(&page), note);
    assert_eq!(stored::read(note, page.keys()), page);
}

const NAME: &str = "[a-h]";

fn any_targets() -> impl Strategy<Value = BTreeSet<String>> {
    prop::collection::btree_set(NAME, 0..3)
}

fn any_records() -> impl Strategy<Value = Records> {
    let retentions = vec![WhileReferenced, WhileReferenced, WhileInFolder, pinned("old"), Unknown];
    let record = (prop::sample::select(retentions), any_targets())
        .prop_map(|(retention, refers_to)| Record { retention, refers_to });
    prop::collection::btree_map(NAME, record, 0..8)
}

fn any_resolved() -> impl Strategy<Value = Resolved> {
    let file = (prop::sample::select(vec![Reached, InFolder, Rendered, Named]), any_targets())
        .prop_map(|(provenance, refers_to)| ResolvedFile { provenance, origin: None, refers_to });
    (any::<bool>(), prop::collection::btree_map(NAME, file, 0..4))
        .prop_map(|(is_folder, files)| Resolved { is_folder, files })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn exactly_the_needed_files_stay(old in any_records(), new in any_resolved()) {
        let after = reconcile(&old, new.clone());

        // The rule again, as a plain fixed point.
        let mut needed: BTreeSet<&String> = new.files.keys().collect();
        for _ in 0..=old.len() {
            for (name, record) in &old {
                let is_referenced = needed.iter().any(|&from| match new.files.get(from) {
                    Some(file) => file.refers_to.contains(name),
                    None => old[from].refers_to.contains(name),
                });
                let stays = match record.retention {
                    WhileReferenced => is_referenced,
                    WhileInFolder => !new.is_folder,
                    Retention::Pinned(_) | Unknown => true,
                };
                needed.extend(stays.then_some(name));
            }
        }
        prop_assert_eq!(BTreeSet::from_iter(after.keys()), needed);
        for (name, record) in after.iter().filter(|(name, _)| !new.files.contains_key(*name)) {
            prop_assert_eq!(record, &old[name]);
        }
    }

    #[test]
    fn publishing_the_same_again_changes_nothing(old in any_records(), new in any_resolved()) {
        let once = reconcile(&old, new.clone());
        prop_assert_eq!(reconcile(&once, new), once);
    }

    #[test]
    fn storing_loses_only_references_that_keep_nothing(page in any_records()) {
        let mut expected = page.clone();
        for record in expected.values_mut() {
            record.refers_to.retain(|to| page.get(to).is_some_and(|to| to.retention == WhileReferenced));
        }
        prop_assert_eq!(stored::read(&stored::write(&page), page.keys()), expected);
    }

    #[test]
    fn a_note_that_does_not_mention_a_file_never_drops_it(note in "[*~?=:, 0a潮]{0,24}") {
        let old = stored::read(&note, &set("a"));
        prop_assert!(reconcile(&old, resolved(false, &[])).contains_key("a"));
    }
}
