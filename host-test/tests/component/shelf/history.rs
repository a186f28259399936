//! Revisions.

use super::*;

fn restore(user: &Machine, id: &Value) -> Value {
    in_panel(user, json!({ "action": "restore", "path": "a", "id": id }))["restored"].clone()
}

#[test]
fn the_newest_twenty_are_kept_and_none_for_an_unchanged_write() {
    let user = Machine::new();
    for number in (0..=23).chain([23]) {
        write(&user, "a", &number.to_string());
    }
    let expected: Vec<_> = (3..23).rev().map(|number| number.to_string()).collect();
    assert_eq!(history(&user, "a"), expected);
}

#[test]
fn a_restore_is_undone_by_restoring() {
    let user = Machine::new();
    write(&user, "a", "# One\n");
    write(&user, "a", "# Two\n");
    let first = revisions(&user, "a").remove(0).0;
    let diff = in_panel(&user, json!({ "action": "diff", "path": "a", "id": first }));
    assert!(diff["diff"]["patch"].as_str().unwrap().ends_with("-# One\n+# Two\n"));

    assert_eq!([restore(&user, &first), restore(&user, &first)], [true, false]);
    assert_eq!(read(&user, "a"), "# One\n");
    restore(&user, &revisions(&user, "a")[0].0);
    assert_eq!(read(&user, "a"), "# Two\n");
    assert_eq!(user.record().questions, []);
}

#[test]
fn with_history_off_nothing_is_added_and_nothing_removed() {
    let mut user = Machine::new();
    write(&user, "a", "1");
    write(&user, "a", "2");
    user.config = json!({ "artifact": { "maxVersionsPerArtifact": 0 } });
    write(&user, "a", "3");
    assert_eq!(history(&user, "a"), ["1"]);
    restore(&user, &revisions(&user, "a")[0].0);
    assert_eq!(history(&user, "a"), ["3", "1"]);
}

#[test]
fn a_file_older_than_its_history_is_still_the_newest_revision() {
    let mut user = Machine::new();
    user.config = json!({ "artifact": { "maxVersionsPerArtifact": 1 } });
    write(&user, "a", "copied in");
    user.write(on_shelf(&user, ".versions/a/9000000000000.html"), "earlier");
    write(&user, "a", "new");
    assert_eq!(history(&user, "a"), ["copied in"]);
}

#[test]
fn revisions_are_for_people_and_ids_are_checked() {
    let mut user = Machine::new();
    write(&user, "a", "1");
    let reading = |id| json!({ "action": "read", "path": "a", "id": id });
    assert_eq!(user.call("artifact_revisions", reading("1")).unwrap_err().code, "not-allowed");
    user.caller.door = Door::Terminal;
    for id in ["1", "../../a", ""] {
        assert_eq!(
            user.call("artifact_revisions", reading(id)).unwrap_err().code,
            "invalid-version"
        );
    }
}
