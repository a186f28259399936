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
pub use blobs::{Blob, BlobId, Blobs};
pub use endpoint::Endpoint;
pub use reply::Reply;
pub use repo::{Branch, Repo, host_and_path, is_owner_name, is_repo_name};
pub use retry::Unanswered;
