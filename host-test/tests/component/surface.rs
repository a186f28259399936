//! What the real component imports, offers and is granted.

use dsh_pages_host_test::{Capabilities, Machine, Probe, Secret, Wasm};

#[test]
fn the_components_import_no_files_sockets_or_environment() {
    insta::assert_snapshot!(format!(
        "pages:\n{}\n\ndiagram:\n{}",
        Wasm::Pages.imports().join("\n"),
        Wasm::Diagram.imports().join("\n")
    ));
}

#[test]
fn a_tool_is_granted_only_what_its_job_needs() {
    let machine = Machine::new();
    let list = machine.grant_for("artifact_list").unwrap();
    assert_eq!(
        list.capabilities,
        Capabilities::HTTP | Capabilities::CREDENTIALS | Capabilities::STORE
    );
    assert_eq!(list.origins, ["https://api.github.com"]);
    for tool in machine.describe(None).tools.iter().filter(|tool| tool.name.starts_with("artifact"))
    {
        let grant = machine.grant_for(&tool.name).unwrap();
        assert_eq!(matches!(grant.probe, Probe::Nowhere), tool.name != "artifact_status");
        let sends_gh_login = |secret: &Secret| matches!(secret, Secret::GithubCli(_));
        assert!(
            !grant
                .bindings
                .iter()
                .any(|binding| binding.origin.is_some() && sends_gh_login(&binding.secret))
        );
    }
}

#[test]
fn what_the_model_reads_on_every_turn_fits_its_budget() {
    let catalog = Machine::new().describe(None);
    let tools = catalog.tools.iter().filter(|tool| tool.for_agents);
    let texts = tools.flat_map(|tool| [&tool.name, &tool.description, &tool.input_schema]);
    let sections = catalog.prompt_sections.iter().map(|section| &section.text);
    let characters: usize = texts.chain(sections).map(|text| text.chars().count()).sum();
    assert!(characters <= 16_000, "{characters}");
}
