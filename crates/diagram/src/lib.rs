//! Draws Mermaid diagrams as SVG that is safe to put inline in a page.
#![cfg(target_arch = "wasm32")]

#[path = "../../../src/host/no_environment.rs"]
mod no_environment;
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
        let svg = draw(&source, &id).map_err(|error| for_authors(&error.to_string()))?;
        Ok(sanitise::clean(&svg))
    }
}

/// Leaves out what merman says of its own passes and build options.
fn for_authors(message: &str) -> String {
    let cause = message.split_once("` failed: ").map_or(message, |(_pass, cause)| cause);
    cause.split_once("; enable the `").map_or(cause, |(cause, _advice)| cause).to_owned()
}

fn draw(source: &str, id: &str) -> Result<String, Box<dyn std::error::Error>> {
    let config = SourcePresentationConfig::from_value(serde_json::from_str(CONFIG)?);
    let renderer = Renderer::new()
        .with_presentation_engine(MermaidEngine::new().with_site_config(config))
        .with_parse_options(ParseOptions::strict());
    // The contract refuses scripts, outside resources and styles that reach past the diagram.
    let request = SvgRequest::default()
        .with_pipeline(SvgPipeline::parity().with_browser_inline_contract(id))
        .with_options(SvgRenderOptions { diagram_id: Some(id.to_owned()), ..Default::default() });
    Ok(renderer.render_svg_with(source, request, OperationControl::new())?.svg().to_owned())
}
