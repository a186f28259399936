//! Races, kills, approval and read-only callers.

use super::*;
use dsh_pages_host_test::{Answer, Approver};
use std::thread;

#[test]
fn racing_writers_each_leave_their_revision() {
    let user = Machine::new();
    thread::scope(|scope| {
        for writer in 0..6 {
            let mut user = user.clone();
            user.caller.session = Some(format!("s{writer}"));
            scope.spawn(move || {
                (0..3).for_each(|turn| drop(write(&user, "a", &format!("{writer}.{turn}"))))
            });
        }
    });
    let mut all = history(&user, "a");
    all.insert(0, read(&user, "a"));
    for writer in 0..6 {
        let own: Vec<_> =
            all.iter().filter_map(|text| text.strip_prefix(&format!("{writer}."))).collect();
        assert_eq!(own, ["2", "1", "0"], "{all:?}");
    }
    assert_eq!(stored(&user, ".sessions/a.json").split(',').count(), 6);
}

#[test]
fn racing_edits_all_apply() {
    let user = Machine::new();
    write(&user, "a", "abcdef");
    thread::scope(|scope| {
        for letter in 'a'..='f' {
            let edits = json!([{ "old": letter, "new": letter.to_ascii_uppercase() }]);
            let arguments = json!({ "command": "write", "path": "a", "edits": edits });
            scope.spawn(|| run(&user, arguments));
        }
    });
    assert_eq!(read(&user, "a"), "ABCDEF");
}

#[test]
fn a_kill_leaves_the_old_or_the_new_document_with_its_history() {
    const LIMIT: usize = 3;
    let mut user = Machine::new();
    user.config = json!({ "artifact": { "maxVersionsPerArtifact": LIMIT } });
    user.caller.session = Some("s".into());
    user.caller.door = Door::Terminal;
    let mut random = fastrand::Rng::with_seed(5);
    // Every content that has been current, newest first.
    let mut past = vec!["first".to_owned()];
    write(&user, "a", "first");
    let (mut stayed, mut landed) = (0, 0);
    for nth in (1..=14).cycle().take(42) {
        let earlier = random.choice(revisions(&user, "a")).filter(|_| random.bool());
        let new =
            earlier.as_ref().map_or_else(|| random.u64(..).to_string(), |(_, text)| text.clone());
        let (tool, arguments) = match earlier {
            Some((id, _)) => {
                ("artifact_revisions", json!({ "action": "restore", "path": "a", "id": id }))
            }
            None => ("artifact", writing("a", &new)),
        };
        let was_killed = user.call_killed_at(nth, tool, arguments).map(Result::unwrap).is_none();

        let current = stored(&user, "a.html");
        assert!(current == new || (was_killed && current == past[0]));
        if current == past[0] {
            stayed += 1;
        } else {
            landed += usize::from(was_killed);
            past.insert(0, current);
        }
        let kept = history(&user, "a");
        assert!(
            past[1..].starts_with(&kept) && kept.len() >= LIMIT.min(past.len() - 1),
            "{kept:?} of {past:?}"
        );
    }
    assert!(stayed > 0 && landed > 0, "kills fell on both sides of the swap");
}

#[test]
fn a_killed_delete_leaves_all_or_can_be_finished() {
    for nth in 1.. {
        let user = Machine::new();
        write(&user, "a", "1");
        write(&user, "a", "2");
        if user.call_killed_at(nth, "artifact", deleting("a")).map(Result::unwrap).is_some() {
            break;
        }
        if on_shelf(&user, "a.html").exists() {
            assert_eq!(history(&user, "a"), ["1"]);
        }
        if on_shelf(&user, ".versions/a").exists() {
            run(&user, deleting("a"));
        }
        assert!(!on_shelf(&user, "a.html").exists() && !on_shelf(&user, ".versions/a").exists());
    }
}

#[test]
fn delete_asks_unless_the_session_has_full_access() {
    let mut user = Machine::new();
    write(&user, "a", "1");
    write(&user, "a", "<title>Plan</title>");
    user.approver = Approver::Refuses;
    assert_eq!(refusal(&user, deleting("a")), "approval-refused");
    assert_eq!(
        user.record().questions[0].text,
        r#"Delete "a.html" ("Plan") from the local shelf, with its 1 earlier revision? This cannot be undone."#
    );
    user.approver = Approver::Absent;
    assert_eq!(refusal(&user, deleting("a")), "approval-unavailable");
    assert_eq!(history(&user, "a"), ["1"]);

    user.caller.sandbox_mode = Some("danger-full-access".into());
    user.caller.approval_policy = Some("never".into());
    run(&user, deleting("a"));
    assert!(!on_shelf(&user, "a.html").exists());
}

#[test]
fn what_is_written_during_the_question_is_not_deleted() {
    let mut user = Machine::new();
    write(&user, "a", "1");
    let other = user.clone();
    user.approver = Approver::scripted(move |_| {
        let other = other.clone();
        thread::spawn(move || write(&other, "a", "2")).join().unwrap();
        Answer::Allowed
    });
    assert_eq!(refusal(&user, deleting("a")), "conflict");
    assert_eq!((read(&user, "a"), history(&user, "a")), ("2".into(), vec!["1".into()]));
}

#[test]
fn subagents_and_read_only_sessions_only_read() {
    let user = Machine::new();
    write(&user, "a", "1");
    let (mut subagent, mut session) = (user.clone(), user);
    subagent.caller.subagent = true;
    session.caller.sandbox_mode = Some("read-only".into());
    for caller in [subagent, session] {
        assert_eq!(refusal(&caller, writing("a", "2")), "not-allowed");
        assert_eq!(refusal(&caller, deleting("a")), "not-allowed");
        assert_eq!(read(&caller, "a"), "1");
        assert!(list(&caller).contains("a.html"));
    }
}
