use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Call, Effect, Needs, Present, ROWS, Tool, unknown_options};
use crate::{
    error::{Error, Result},
    host::Capabilities,
    pages::{
        self,
        doctor::{self, Checkup, live},
    },
    row::Row,
    text::{bullets, quoted},
};

/// Its `engines` states the oldest Node.
const MANIFEST: &str = include_str!("../../package.json");

const OUR_PACKAGE: &str = "dsh-pages";
const REPLACED_PACKAGES: [&str; 4] =
    ["dsh-gh-pages-artifacts", "dsh-artifact", "dsh-htmlrun", "dsh-git-workbench"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// The host's version of Node, such as 22.19.0.
    node: String,
    /// Each DSH profile's plugins, in the order that DSH applies them.
    #[serde(default)]
    profiles: BTreeMap<String, Vec<String>>,
}

pub struct Doctor;

impl Tool for Doctor {
    const NAME: &str = "doctor";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Check Node, the settings, the token and the GitHub Pages set-up.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB;
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Checkup;

    fn run(Arguments { node, profiles }: Arguments, call: &Call) -> Result<Checkup> {
        let mut checkup = Checkup::default();
        checkup.check("node", || check_node(&node));
        for (profile, plugins) in &profiles {
            if let Some(ours) = plugins.iter().position(|plugin| plugin == OUR_PACKAGE) {
                checkup.check("dsh", || check_later_plugins(profile, &plugins[ours..]));
            }
        }
        let pages = checkup.check_and_keep("settings", || {
            for row in ROWS {
                (row.offer)(&call.config, None)?;
                (row.reach)(&call.config)?;
            }
            Ok((call.pages()?, "The options, saved choices and registry can be read.".into()))
        });
        if let Some(pages) = pages {
            doctor::check_set_up(&pages, &mut checkup);
        }
        checkup.notes.extend(unknown_options(&call.config));
        Ok(checkup)
    }
}

fn check_node(version: &str) -> Result<String> {
    let manifest: Value = serde_json::from_str(MANIFEST).expect("package.json is JSON");
    let oldest = manifest["engines"]["node"].as_str().and_then(|range| range.strip_prefix(">="));
    let oldest = oldest.expect("package.json gives the oldest Node");
    let numbers = |version: &str| -> Vec<u32> {
        version.split('.').map_while(|part| part.parse().ok()).collect()
    };
    if numbers(version) >= numbers(oldest) {
        return Ok(format!("Node {version}."));
    }
    Err(Error::new(
        "old-node",
        format!("Node {version} is too old."),
        format!("Install Node {oldest} or later."),
    ))
}

/// Our patch switches off a replaced plugin that comes earlier. A later one takes our row, and DSH says nothing.
fn check_later_plugins(profile: &str, later: &[String]) -> Result<String> {
    let is_later = |package: &&str| later.iter().any(|plugin| plugin == package);
    let rivals: Vec<_> = REPLACED_PACKAGES.into_iter().filter(is_later).collect();
    let profile_name = quoted(profile);
    if rivals.is_empty() {
        return Ok(format!("The profile {profile_name} has dsh-pages."));
    }
    Err(Error::new(
        "row-taken",
        format!(
            "In the profile {profile_name}, {} came after dsh-pages, so DSH runs the old tools in place of ours.",
            rivals.join(" and ")
        ),
        format!(
            "Run `dsh plugin --profile {profile_name} remove {}`, or use DSH's Plugins page, and restart DSH.",
            rivals.join(" ")
        ),
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LiveArguments {
    /// The scratch repository, as name or owner/name. Default: dsh-pages-doctor.
    repo: Option<String>,
}

pub struct DoctorLive;

impl Tool for DoctorLive {
    const NAME: &str = "doctor_live";
    const ROW: &Row = &live::ROW;
    const DESCRIPTION: &str =
        "Try publish, update, race, read and delete on a scratch repository on GitHub.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs =
        Needs { github_cli: true, probe: true, ..Needs::GITHUB.and(Capabilities::APPROVAL) };
    const FOR_AGENTS: bool = false;

    type Arguments = LiveArguments;
    type Output = Checkup;

    fn run(LiveArguments { repo }: LiveArguments, call: &Call) -> Result<Checkup> {
        live::run(call.pages()?, repo.as_deref())
    }
}

impl Present for Checkup {
    fn text(&self) -> String {
        let lines = self.checks.iter().map(|check| {
            let verdict = if check.passed { "pass" } else { "FAIL" };
            let detail = check.detail.replace('\n', " ");
            format!("{verdict}  {:<10} {:>6} ms  {detail}", check.name, check.ms)
        });
        let findings: Vec<_> = self.findings.iter().map(|found| found.detail.clone()).collect();
        lines.collect::<Vec<_>>().join("\n")
            + &bullets("Finding", &findings)
            + &bullets("Note", &self.notes)
            + &bullets("Left behind", &self.left_behind)
    }
}
