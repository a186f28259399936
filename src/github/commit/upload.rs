//! Sends files one by one as blobs. GitHub counts each as created content, of which it allows 80 a
//! minute and 500 an hour.

use std::collections::BTreeMap;

use super::{
    Commit, Setback, Write, Writer,
    git_data::{created, inline_text},
    push_base64,
};
use crate::{
    error::Error,
    github::{Repo, blobs, retry},
    host::runtime,
};

/// Leaves room for the trees, the commit and the ref that follow.
const UPLOADS_PER_MINUTE: usize = 70;

impl Writer<'_> {
    pub(super) fn upload_blobs(&mut self, commit: &Commit) -> Result<(), Setback> {
        let mut uploads = self.uploads(commit);
        if uploads.len() > UPLOADS_PER_MINUTE {
            // An earlier call may have sent some before a limit stopped it.
            let ids: Vec<_> = uploads.iter().map(|write| write.id).collect();
            self.uploaded.extend(blobs::stored(self.api, commit.repo, &ids)?);
            uploads = self.uploads(commit);
        }
        for (number, wave) in uploads.chunks(UPLOADS_PER_MINUTE).enumerate() {
            let (sent, all) = (number * UPLOADS_PER_MINUTE, uploads.len());
            if sent > 0 {
                retry::wait_for_limit(60, &format!("Uploaded {sent} of {all} files. "));
            }
            runtime::progress(&format!("Uploading file {} of {all}", sent + 1));
            self.upload(commit.repo, wave)?;
        }
        Ok(())
    }

    /// The contents that fit in no tree and have not been sent, each once.
    pub(super) fn uploads<'c>(&self, commit: &'c Commit) -> Vec<&'c Write<'c>> {
        let needs_upload =
            |write: &&Write| inline_text(write).is_none() && !self.uploaded.contains(write.id);
        let by_id: BTreeMap<_, _> =
            commit.writes.iter().filter(needs_upload).map(|write| (write.id, write)).collect();
        by_id.into_values().collect()
    }

    fn upload(&mut self, repo: &Repo, wave: &[&Write]) -> Result<(), Setback> {
        let path = format!("/repos/{repo}/git/blobs");
        let request = |write: &&Write| {
            let mut json = String::from(r#"{"encoding":"base64","content":"#);
            push_base64(&mut json, write.bytes);
            self.api.rest("POST", &path, (json + "}").into_bytes())
        };
        for (write, reply) in wave.iter().zip(self.api.send_all(wave.iter().map(request).collect()))
        {
            created(reply.map_err(resumable)?, repo)?;
            self.uploaded.insert(write.id.clone());
        }
        Ok(())
    }
}

fn resumable(mut error: Error) -> Error {
    if error.code == "rate-limited" {
        error.hint += " A large upload then carries on where it stopped.";
    }
    error
}
