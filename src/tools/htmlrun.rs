use schemars::JsonSchema;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{Call, Effect, Needs, Present, Tool, required};
use crate::{
    error::{Error, Result},
    given::given,
    host::Capabilities,
    htmlrun::{
        self, HtmlRun, account, activation,
        document::Subject,
        publish,
        report::{Account, Page, Report, Status},
    },
    row::Row,
    text::{self, bullets},
    wording::{self, Place},
};

const MAX_NOTE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Check,
    Publish,
    Bind,
    Login,
    Logout,
    Whoami,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// publish: workspace file (.html, .md). The same path updates the same link.
    #[serde(default, deserialize_with = "given")]
    file: Option<String>,
    /// publish: a shelf artifact's name, in place of file.
    #[serde(default, deserialize_with = "given")]
    shelf: Option<String>,
    /// publish: a short note on this version.
    #[serde(default, deserialize_with = "given")]
    note: Option<String>,
    /// publish: make a new link. check: start a pending activation again.
    pub(super) force_new: Option<bool>,
    /// publish: leave local files out.
    no_inline: Option<bool>,
    /// bind: the pairing code.
    #[serde(default, deserialize_with = "given")]
    code: Option<String>,
    /// login: only if the user offers one (h_...).
    #[serde(default, deserialize_with = "given")]
    token: Option<String>,
    /// There is no program to run, so this is accepted and not offered.
    #[serde(default, rename = "cliPath")]
    #[schemars(skip)]
    _cli_path: IgnoredAny,
}

pub struct Htmlrun;

impl Tool for Htmlrun {
    const NAME: &str = "htmlrun";
    const ROW: &Row = &htmlrun::ROW;
    const DESCRIPTION: &str = "Publish one page on html.run, with its local files inlined, and get its link. \
        check signs in: it returns an activation link for the user if one is needed. The user is asked to approve changes.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::NOTHING
        .and(Capabilities::HTTP)
        .and(Capabilities::CREDENTIALS)
        .and(Capabilities::WORKSPACE)
        .and(Capabilities::APPROVAL)
        .and(Capabilities::DIAGRAMS)
        .and_shelf();

    type Arguments = Arguments;
    type Output = Report;

    fn changes(arguments: &Arguments) -> bool {
        arguments.action != Action::Whoami
    }

    fn run(arguments: Arguments, call: &Call) -> Result<Report> {
        let force_new = arguments.force_new.unwrap_or(false);
        let service = &HtmlRun::open(&call.config, &call.caller)?;
        match arguments.action {
            Action::Check => activation::check(service, force_new),
            Action::Whoami => account::whoami(service),
            Action::Login => account::login(service, &required("token", "login", arguments.token)?),
            Action::Bind => account::bind(service, &required("code", "bind", arguments.code)?),
            Action::Logout => account::logout(service),
            Action::Publish => {
                let (subject, note) = arguments.page()?;
                publish::publish(service, subject, note, force_new)
            }
        }
    }
}

impl Arguments {
    /// What to publish, and the note on it.
    pub(super) fn page(self) -> Result<(Subject, Option<String>)> {
        let subject = match (self.file, self.shelf) {
            (Some(path), None) => Subject::File { path, inline: self.no_inline != Some(true) },
            (None, Some(name)) => Subject::Shelf(name),
            _ => {
                return Err(Error::argument(
                    "The action publish needs file or shelf.",
                    "Pass exactly one of them.",
                ));
            }
        };
        let note =
            self.note.map(|note| text::collapse_whitespace(&note)).filter(|note| !note.is_empty());
        Ok((subject, note.map(|note| text::line("note", &note, MAX_NOTE)).transpose()?))
    }
}

impl Present for Report {
    fn text(&self) -> String {
        let server = &self.server;
        let mut text = match self.status {
            Status::Published => self.page.as_ref().map(published).unwrap_or_default(),
            Status::Ready => format!("Signed in to {server}."),
            Status::Pending => format!(
                "This computer waits to be activated at {server}. Once {} confirmed, use {} again.",
                wording::for_person("the user has", "you have"),
                Place::SignIn
            ),
            Status::Unverified => {
                format!("There is a token for {server}, which was not verified.")
            }
            Status::SignedOut => {
                format!("Not signed in to {server}. Start activation with {}.", Place::SignIn)
            }
        };
        if let Some(activation) = &self.activation {
            text += &format!(
                "\n{}:\n{}",
                wording::for_person(
                    "Give the user this link, and its QR code in a code block",
                    "Open this link"
                ),
                activation.activate_url
            );
            text.extend(activation.qr.iter().map(|qr| format!("\n```\n{qr}\n```")));
        }
        text.extend(self.account.iter().map(Account::remarks));
        text + &bullets("Note", &self.notes) + &bullets("Warning", &self.warnings)
    }

    fn meta(&self) -> Option<Value> {
        if let Some(activation) = &self.activation {
            return Some(json!({ "activateUrl": activation.activate_url }));
        }
        let page = self.page.as_ref()?;
        Some(json!({ "url": page.url, "version": page.version, "warnings": self.warnings }))
    }
}

fn published(page: &Page) -> String {
    let verb = if page.created { "Published" } else { "Updated" };
    let version = page.version.map(|version| format!(" (version {version})")).unwrap_or_default();
    format!("{verb} the page{version}.\n{}{}", page.url, page.remarks())
}
