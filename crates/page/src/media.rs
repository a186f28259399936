//! What a file is, by its extension.

use crate::names::extension;

pub const CSS: &str = "text/css";
pub const JAVASCRIPT: &str = "text/javascript";
pub const HTML: &str = "text/html";
pub const JSON: &str = "application/json";
pub const SVG: &str = "image/svg+xml";
pub const UNKNOWN: &str = "application/octet-stream";

pub fn media_type(name: &str) -> &'static str {
    match extension(name).as_str() {
        "css" => CSS,
        "js" | "mjs" | "cjs" => JAVASCRIPT,
        "html" | "htm" => HTML,
        "apng" => "image/apng",
        "avif" => "image/avif",
        "bmp" => "image/bmp",
        "gif" => "image/gif",
        "ico" | "cur" => "image/x-icon",
        "jpg" | "jpeg" | "jfif" => "image/jpeg",
        "png" => "image/png",
        "svg" => SVG,
        "webp" => "image/webp",
        "aac" => "audio/aac",
        "flac" => "audio/flac",
        "m4a" => "audio/mp4",
        "mp3" => "audio/mpeg",
        "oga" | "ogg" | "opus" => "audio/ogg",
        "wav" => "audio/wav",
        "mov" => "video/quicktime",
        "mp4" | "m4v" => "video/mp4",
        "ogv" => "video/ogg",
        "webm" => "video/webm",
        "otf" => "font/otf",
        "ttf" => "font/ttf",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "csv" => "text/csv",
        "md" | "markdown" | "mdown" | "tsv" | "txt" => "text/plain",
        "vtt" => "text/vtt",
        "json" | "geojson" | "map" | "webmanifest" => JSON,
        "pdf" => "application/pdf",
        "wasm" => "application/wasm",
        "xml" => "application/xml",
        "zip" => "application/zip",
        _ => UNKNOWN,
    }
}

/// A picture, a sound or a film, as opposed to a document.
pub fn is_media(name: &str) -> bool {
    ["image/", "audio/", "video/"].iter().any(|kind| media_type(name).starts_with(kind))
}
