use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Present, Tool, required};
use crate::{
    error::Result,
    given::given,
    host::Capabilities,
    pages::{
        self,
        destination::{self, Choice, Destination},
        options::Strategy,
    },
    row::Row,
    text::bullets,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// For link: owner/name or a URL.
    #[serde(default, deserialize_with = "given")]
    repository: Option<String>,
    /// For set_strategy: one repository for all, or a new one for each artifact.
    #[serde(default, deserialize_with = "given")]
    strategy: Option<Strategy>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Show,
    Link,
    Unlink,
    SetStrategy,
}

pub struct ArtifactRepository;

impl Tool for ArtifactRepository {
    const NAME: &str = "artifact_repository";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "Show or, when the user asks, change which GitHub repository new artifacts go to.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::GITHUB.and(Capabilities::APPROVAL);

    type Arguments = Arguments;
    type Output = Destination;

    fn changes(arguments: &Arguments) -> bool {
        arguments.action != Action::Show
    }

    fn run(
        Arguments { action, repository, strategy }: Arguments,
        call: &Call,
    ) -> Result<Destination> {
        let pages = call.pages()?;
        let choice = match action {
            Action::Show => None,
            Action::Link => {
                Some(Choice::link(&pages, &required("repository", "link", repository)?)?)
            }
            Action::Unlink => Choice::unlink(&pages)?,
            Action::SetStrategy => {
                Choice::strategy(&pages, required("strategy", "set_strategy", strategy)?)
            }
        };
        if let Some(choice) = choice {
            choice.save(&pages)?;
            return Ok(destination::show(&call.pages()?));
        }
        let mut destination = destination::show(&pages);
        if action == Action::Unlink {
            destination.warnings.push(
                "No repository was linked. One that the profile names is changed there.".into(),
            );
        }
        Ok(destination)
    }
}

impl Present for Destination {
    fn text(&self) -> String {
        let mut lines = vec![match self.strategy {
            Strategy::Shared => {
                format!("New artifacts go to branch {} of {}.", self.branch, self.repository)
            }
            Strategy::PerArtifact => {
                format!("Each new artifact gets a repository: {}.", self.new_repositories)
            }
        }];
        lines.extend(self.site_url.as_ref().map(|url| format!("Site: {url}")));
        let set = self.options.iter().filter(|option| !option.value.is_empty());
        lines.extend(set.map(|set| format!("{}: {} ({})", set.option, set.value, set.source)));
        lines.push(format!(
            "Choices are kept in {}. Index page: {}",
            self.settings_file, self.index_file
        ));
        lines.join("\n") + &bullets("Warning", &self.warnings)
    }
}
