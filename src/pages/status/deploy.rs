//! How far the newest commit has got on its way to the site.

use super::{
    Subject, probe,
    report::{Liveness, Report},
};
use crate::{
    error::Result,
    github::Reply,
    host::runtime,
    pages::{
        Pages, artifact,
        builds::Build,
        registry::{Entry, Status},
        site,
        snapshot::Snapshot,
    },
    text, wording,
};

/// A build usually shows within seconds of its commit.
const BUILD_STARTS_WITHIN_MS: u64 = 2 * 60 * 1000;

impl Subject {
    /// Whether the read lags behind a publish from this machine, and so shows an earlier deploy.
    fn is_ahead_of(&self, snapshot: &Snapshot) -> bool {
        let (Some(known), Ok(manifest)) = (&self.known, snapshot.manifest()) else { return false };
        let rev = manifest.record(&self.id).map_or(0, |record| record.rev);
        known.status == Status::Published && rev < known.rev && !manifest.is_deleted(&self.id)
    }
}

/// `latest` is GitHub's answer about the latest build.
pub fn examine(
    snapshot: &Snapshot,
    subject: Option<&Subject>,
    latest: Option<Reply>,
    report: &mut Report,
    notes: &mut Vec<String>,
) {
    let latest = latest.and_then(|reply| Build::read(reply).ok());
    let is_answered = latest.is_some();
    report.latest_build = latest.flatten();
    if report.build_failed() {
        notes.push("The Pages build of the newest commit failed. The repository's Actions tab has its log. A site may hold 1 GB, and a build may take ten minutes.".into());
    }
    let (Some(head), true) = (&snapshot.head, snapshot.site.serves(&snapshot.location)) else {
        return;
    };
    if subject.is_some_and(|subject| subject.is_ahead_of(snapshot)) {
        report.deployed = Some(false);
        return;
    }
    let build = report.latest_build.as_ref();
    report.deployed = Some(build.is_some_and(|build| build.is_of(head) && build.status == "built"));
    let overdue = text::timestamp(runtime::now().saturating_sub(BUILD_STARTS_WITHIN_MS));
    report.build_missing = is_answered
        && !build.is_some_and(|build| build.is_of(head) || build.is_running())
        && snapshot.head_date.as_ref().is_some_and(|date| *date < overdue);
    if report.build_missing {
        notes.push(format!(
            "GitHub started no Pages build for the newest commit. A commit by the token of GitHub Actions starts none, and GitHub may stop at ten builds an hour. {}",
            wording::user_must(&format!("ask for one with {}.", snapshot.setup_command()))
        ));
    }
}

pub fn liveness(
    pages: &Pages,
    snapshot: &Snapshot,
    subject: &Subject,
    deployed: bool,
) -> Result<Liveness> {
    let known = subject.known.as_ref();
    let url = artifact::url_at(pages, &snapshot.site, &snapshot.location, &subject.id, known)?;
    let ask = |url: &str| probe::head(url).map(|reply| reply.status);
    let http_status = match deployed {
        _ if url.starts_with(site::NO_ADDRESS_YET) => None,
        true => ask(&url),
        false => match ask(&probe::stand_in(&pages.options, &url)) {
            // Some hosts send a page's other addresses on to the link. It is no 404, then.
            Some(300..400) => ask(&url),
            status => status,
        },
    };
    Ok(Liveness {
        id: subject.id.to_string(),
        url: url + known.map_or("", Entry::key_fragment),
        live: http_status == Some(200),
        http_status,
    })
}
