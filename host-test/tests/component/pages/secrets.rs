use super::*;
use base64::{Engine, prelude::BASE64_STANDARD};
use dsh_pages_host_test::{Answer, Approver};

const PASSWORD: &str = concat!("k9Tq2vLx", "8RmZ4wPn");

fn with_password() -> Value {
    json!({ "content": format!("# Deploy\n\n```sh\nDB_PASSWORD={PASSWORD}\n```\n") })
}

#[test]
fn a_finding_names_file_line_and_kind_but_never_the_value() {
    let mut world = World::new();
    world.user.approver = Approver::Refuses;
    world.user.write("notes/deploy.md", text(&with_password()["content"]));
    let failure =
        world.refused("secret-found", "artifact_publish", json!({ "path": "notes/deploy.md" }));
    assert_has(&failure.message, "notes/deploy.md, line 4");
    assert!(!format!("{failure} {:?}", world.questions()).contains(PASSWORD));
}

#[test]
fn a_person_can_allow_one_finding_and_nobody_else_can() {
    let mut world = World::new();
    world.publish(with_password());
    let asked: Vec<_> =
        world.user.take_record().questions.iter().map(|question| question.person_only).collect();
    assert_eq!(asked, [true, false]);

    world.user.approver = Approver::InAdvance;
    world.refused("secret-found", "artifact_publish", with_password());
    world.user.approver = Approver::Allows;
    world.user.caller.sandbox_mode = Some("danger-full-access".into());
    world.user.caller.approval_policy = Some("never".into());
    world.refused("secret-found", "artifact_publish", with_password());
}

#[test]
fn allowing_one_finding_does_not_allow_the_next() {
    let mut world = World::new();
    world.user.approver = Approver::scripted(|question| match question.text.contains("line 2") {
        true => Answer::Refused,
        false => Answer::Allowed,
    });
    let content = format!("DB_PASSWORD={PASSWORD}\nMAIL_PASSWORD=7{PASSWORD}\n");
    world.refused("secret-found", "artifact_publish", json!({ "content": content }));
}

#[test]
fn our_own_token_is_never_published_in_any_form_or_place() {
    for block_secrets in [true, false] {
        let world = World::new().with("blockSecrets", block_secrets);
        let token = world.github.token();
        let hex: String = token.bytes().map(|byte| format!("{byte:02X}")).collect();
        world.user.write(
            "a.bin",
            [binary(1, 50), token.encode_utf16().flat_map(u16::to_le_bytes).collect()].concat(),
        );
        world.user.write("a.txt", "Words");
        for arguments in [
            json!({ "content": token }),
            json!({ "content": token.replace('_', "\\_") }),
            json!({ "content": token.replace('_', "&#95;") }),
            json!({ "content": BASE64_STANDARD.encode(format!("user:{token}")) }),
            json!({ "content": hex }),
            json!({ "content": token, "private": true }),
            json!({ "content": token, "dryRun": true }),
            json!({ "content": "A", "title": token }),
            json!({ "content": "A", "description": token }),
            json!({ "content": "A", "assets": [{ "path": "a.bin" }] }),
            json!({ "content": "A", "assets": [{ "path": "a.txt", "name": token }] }),
        ] {
            world.refused("secret-found", "artifact_publish", arguments);
        }
        assert_eq!(world.questions().len(), 0);
        let secret_part = &token[4..20];
        assert!(
            !world
                .github
                .log()
                .iter()
                .any(|exchange| exchange.request.text().contains(secret_part))
        );
    }
}

#[test]
fn placeholders_pass_and_block_secrets_off_lets_heuristics_through() {
    let world = World::new();
    world.publish(json!({ "content": "Use `postgres://user:password@localhost/db` and `apiKey = settings.v2.apiKey`." }));
    let world = world.with("blockSecrets", false);
    world.publish(with_password());
    assert_eq!(world.questions().len(), 2);
}

#[test]
fn a_secret_in_a_file_name_is_not_repeated_with_another_finding() {
    let mut world = World::new();
    world.user.approver = Approver::Refuses;
    let secret = ["ghp", "_", PASSWORD, "Yc3Hb7Ns1Jd5Fg0Ue6Aw"].concat();
    let path = format!("{secret}.txt");
    world.user.write(&path, text(&with_password()["content"]));
    let arguments = json!({ "content": "A", "assets": [{ "path": path }] });
    let failure = world.refused("secret-found", "artifact_publish", arguments);
    assert_has(&failure.message, "line 4");
    assert!(!failure.message.contains(&secret), "{failure}");
}
