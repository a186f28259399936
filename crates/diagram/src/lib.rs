//! Draws Mermaid diagrams as SVG that is safe to put inline in a page.
#![cfg(target_arch = "wasm32")]

mod fit;
#[path = "../../../src/host/no_environment.rs"]
mod no_environment;
mod quote;
mod sanitise;

use merman::svg::{SvgPipeline, SvgRenderOptions};
use merman::{
    MermaidEngine, OperationControl, ParseOptions, Renderer, SourcePresentationConfig, SvgRequest,
};

#[allow(unsafe_code, reason = "generated bindings export functions across the component boundary")]
mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "diagram" });

    use super::Component;
    export!(Component);
}

/// Mermaid's own configuration format. The page derives dark colours from these light ones, so a
/// diagram may change colours but not choose a dark theme.
const CONFIG: &str = include_str!("config.json");

/// The limit that Mermaid itself has.
const MAX_CHARS: usize = 50_000;

struct Component;

impl bindings::exports::dsh::pages::diagrams::Guest for Component {
    fn draw(source: String, id: String) -> Result<String, String> {
        if source.chars().count() > MAX_CHARS {
            return Err(format!("it has more than {MAX_CHARS} characters"));
        }
        let source = fit::adjust(&source);
        let with_quotes = || draw(&quote::labels(&source)?, &id).ok();
        let svg = draw(&source, &id)
            .or_else(|error| with_quotes().ok_or_else(|| for_authors(&error.to_string())))?;
        Ok(sanitise::clean(&fit::without_cjk_hyphens(&svg)))
    }
}

/// Leaves out what merman says of its own passes and build options.
fn for_authors(message: &str) -> String {
    let cause = message.split_once("` failed: ").map_or(message, |(_pass, cause)| cause);
    cause.split_once("; enable the `").map_or(cause, |(cause, _advice)| cause).to_owned()
}

fn draw(source: &str, id: &str) -> Result<String, Box<dyn std::error::Error>> {
    let mut config = serde_json::from_str(CONFIG)?;
    fit::configure(&mut config, source);
    let config = SourcePresentationConfig::from_value(config);
    let renderer = Renderer::new()
        .with_presentation_engine(MermaidEngine::new().with_site_config(config))
        .with_parse_options(ParseOptions::strict());
    // The contract refuses scripts, outside resources and styles that reach past the diagram.
    let request = SvgRequest::default()
        .with_pipeline(SvgPipeline::parity().with_browser_inline_contract(id))
        .with_options(SvgRenderOptions { diagram_id: Some(id.to_owned()), ..Default::default() });
    Ok(renderer.render_svg_with(source, request, OperationControl::new())?.svg().to_owned())
}
