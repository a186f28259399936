//! The page pipeline through its public API, on a workspace held in memory.

mod assets;
mod edits;
mod encodings;
mod folders;
mod head;
mod inline;
mod properties;
mod retention;
mod scripts;
mod updates;
mod workspace;
