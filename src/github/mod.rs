//! GitHub's API, apart from what any destination makes of it.

mod api;
mod blobs;
pub mod commit;
mod endpoint;
pub mod graphql;
mod reply;
mod repo;
mod retry;

pub use api::Api;
pub use blobs::{Blob, BlobId, Blobs, stored as stored_blobs};
pub use endpoint::Endpoint;
pub use reply::Reply;
pub use repo::{Branch, Repo, host_and_path, is_owner_name, is_repo_name};
pub use retry::{Retry, Unanswered, pause_before_rewrite};
