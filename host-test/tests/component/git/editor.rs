//! The operations of the panel's editor.

use super::*;

fn panel() -> Project {
    let mut project = Project::new();
    project.0.caller.door = Door::Panel;
    project
}

fn at(path: &str) -> Value {
    json!({ "path": path })
}

#[test]
fn a_save_keeps_the_files_style_and_never_overwrites_another_edit() {
    let project = panel();
    project.write("b.txt", "\u{feff}一\r\n二\r\n三\n");
    let opened = project.ok("git_file_read", at("b.txt")).value;
    assert_eq!(opened["text"], "一\n二\n三\n");
    let save = json!({ "path": "b.txt", "text": "零\n一\n三\n", "sha256": opened["sha256"] });
    let saved = project.ok("git_file_save", save.clone()).value;
    assert_eq!(project.read("b.txt"), "\u{feff}零\r\n一\r\n三\n");
    assert_eq!(saved, project.ok("git_file_read", at("b.txt")).value);
    project.fails("git_file_save", save, "changed-meanwhile");

    project.write("empty", "");
    let of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    assert_eq!(project.ok("git_file_read", at("empty")).value["sha256"], of_nothing);
}

#[test]
fn the_editor_takes_only_small_text_outside_git_and_only_from_the_user() {
    let mut project = panel();
    project.write("latin1.txt", b"caf\xe9");
    project.write("lib/.GIT/config", "");
    project.fails("git_file_read", at("latin1.txt"), "not-text");
    project.fails("git_file_read", at("../x"), "outside-workspace");
    for path in [".git/config", "lib/../.git/HEAD", "lib/.GIT/config"] {
        project.fails(
            "git_file_save",
            json!({ "path": path, "text": "", "sha256": "" }),
            "inside-git",
        );
    }
    project.set("maxFileBytes", 3);
    project.set("maxRequestBytes", 9);
    project.fails("git_file_read", at("a.txt"), "too-large");
    assert_eq!(
        project.ok("panel_rules", json!({})).value,
        json!({ "allowedRoots": [], "maxRequestBytes": 9 })
    );

    project.0.caller.door = Door::Agent;
    project.fails("git_file_read", at("a.txt"), "not-allowed");
}
