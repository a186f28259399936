//! Takes a proposal through plan, screening, approval and commit, and reports the result.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Pages, builds, change,
    location::Layout,
    plan::{Plan, Screened},
    private, provision,
    registry::Entry,
    site::Site,
};
pub use super::{journal::Journal, plan::Proposal};
use crate::{
    error::{Error, Result},
    file_changes::FileChanges,
    links,
    sources::PageKind,
    wording,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Published {
    pub id: String,
    pub title: String,
    pub kind: PageKind,
    pub url: String,
    pub repository: String,
    pub new_repository: bool,
    pub rev: u64,
    pub created: bool,
    /// Absent in a dry run.
    pub commit: Option<String>,
    pub files: Vec<String>,
    pub warnings: Vec<String>,
    pub private: Option<bool>,
    /// The artifact was as asked already, so nothing was committed.
    pub unchanged: Option<bool>,
    pub dry_run: Option<bool>,
    /// In a dry run, each file's size.
    pub sizes: Option<Vec<Size>>,
    /// In a dry run: the real call would stop for a possible secret, unless a person allowed it.
    pub secret_found: Option<bool>,
    /// In a dry run: the real call would draw another id or key.
    #[serde(skip)]
    pub link_is_example: bool,
    #[serde(skip)]
    pub file_changes: FileChanges,
}

#[derive(Serialize, JsonSchema)]
pub struct Size {
    pub name: String,
    pub bytes: u64,
}

impl Published {
    fn of(plan: &Plan) -> Self {
        let Proposal { spot, after, created, warnings, .. } = &plan.proposal;
        Self {
            id: spot.id.to_string(),
            title: after.title.clone(),
            kind: after.kind,
            url: spot.link(after),
            repository: spot.repository(),
            new_repository: *created && spot.snapshot.location.layout == Layout::Root,
            rev: plan.record().rev,
            created: *created,
            commit: None,
            files: after.files.keys().cloned().collect(),
            warnings: warnings.clone(),
            private: after.key.is_some().then_some(true),
            unchanged: (plan.change.is_none() && !created).then_some(true),
            dry_run: None,
            sizes: None,
            secret_found: None,
            link_is_example: false,
            file_changes: plan.proposal.file_changes(),
        }
    }
}

pub fn dry_run(pages: &Pages, proposal: Proposal, has_slug: bool) -> Result<Published> {
    let plan = proposal.plan(pages)?;
    let mut published = Published::of(&plan);
    let screening = plan.screen(pages);
    published.warnings.extend(screening.warnings()?);
    published.secret_found = (!screening.is_clean()).then_some(true);
    let Proposal { before, after, .. } = &plan.proposal;
    published.link_is_example =
        before.as_ref().map_or(!has_slug, |before| before.edition.key != after.key);
    let files = &after.files;
    let sizes =
        files.iter().map(|(name, blob)| Size { name: name.clone(), bytes: blob.size }).collect();
    Ok(Published { dry_run: Some(true), sizes: Some(sizes), ..published })
}

pub fn publish(pages: &Pages, journal: &Journal, proposal: Proposal) -> Result<Published> {
    let plan = proposal.plan(pages)?;
    let mut published = Published::of(&plan);
    published.commit = plan.proposal.spot.snapshot.head.as_ref().map(|head| head.commit.clone());
    if plan.does_nothing() {
        record(pages, &plan, &mut published, journal.earlier.as_ref().map(|_| journal));
        return Ok(published);
    }

    let exposure = format!("published at {}", plan.proposal.spot.url);
    let cleared = plan.screen(pages).settle(&exposure, pages.caller)?;
    let approved = pages.approve(Screened { plan, _proof: cleared })?;
    let plan = &approved.plan;
    let Proposal { spot, after, .. } = &plan.proposal;

    // Whatever is needed to pick up the pieces is stored before anything is sent.
    if let Some(key) = &after.key {
        private::keep_key(&spot.id, key)?;
    }
    if let Some(change) = &plan.change {
        journal.begin(&spot.id, &change.mark)?;
    }
    provision::prepare(pages, &approved)?;
    published.commit = change::land(pages, &approved)?.or(published.commit);
    if !plan.turns_on_pages {
        published.warnings.extend(builds::start_after_commit(pages, &spot.snapshot));
    }
    match provision::finish(pages, &approved) {
        Ok(site) => follow_site(pages, plan, site, &mut published),
        Err(fault) if spot.snapshot.location.layout == Layout::Root => {
            record(pages, plan, &mut published, None);
            return Err(unfinished(&published, fault));
        }
        Err(fault) => {
            // Setup has a stronger login, which does not help against a plan or a policy.
            let is_barred = matches!(fault.code, "plan-unsupported" | "pages-forbidden");
            published.warnings.push(format!(
                "GitHub Pages could not be turned on, so the link may not work yet. {} {}",
                if is_barred { fault.to_string() } else { fault.message },
                wording::user_must(&format!(
                    "{}run {}.",
                    if is_barred { "then " } else { "" },
                    spot.snapshot.setup_command()
                ))
            ));
        }
    }
    record(pages, plan, &mut published, Some(journal));
    Ok(published)
}

/// A site that has just been turned on may have another address than the usual one.
fn follow_site(pages: &Pages, plan: &Plan, site: Option<Site>, published: &mut Published) {
    let Proposal { spot, after, .. } = &plan.proposal;
    let location = &spot.snapshot.location;
    if let Some(url) = site.and_then(|site| site.stated_url(&pages.options, location)) {
        published.url = private::link(&(url + &location.site_path(&spot.id)), after.key.as_ref());
    }
}

/// The commit has landed by now, so a fault here is a warning and not a failure.
fn record(pages: &Pages, plan: &Plan, published: &mut Published, journal: Option<&Journal>) {
    let Proposal { spot, after, from_document, .. } = &plan.proposal;
    let entry = Entry {
        url: published.url.clone(),
        from_document: *from_document,
        ..spot.entry(plan.record(), after)
    };
    let mut recorded = Ok(());
    if spot.known.as_ref() != Some(&entry) {
        recorded = spot.record(pages, &entry);
    }
    if let Some((source, destination)) = &plan.proposal.link {
        recorded = recorded.and(links::remember(source, destination, spot.reference(pages)));
    }
    if let Err(fault) = recorded.and_then(|()| journal.map_or(Ok(()), Journal::finish)) {
        published.warnings.push(format!(
            "The page is published, but this machine's list was not updated. {fault}"
        ));
    }
}

fn unfinished(published: &Published, fault: Error) -> Error {
    Error::new(
        "site-unfinished",
        format!(
            "Artifact {} landed in {}, but its site is not set up. {}",
            published.id, published.repository, fault.message
        ),
        format!(
            "{} Then repeat the same call: it finishes this artifact, and makes no duplicate.",
            fault.hint
        ),
    )
}
