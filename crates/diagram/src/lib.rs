//! Draws Mermaid diagrams as SVG that is safe to put inline in a page.
#![cfg(target_arch = "wasm32")]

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

/// Mermaid's own configuration format. The colours are light; the page derives the dark ones.
const CONFIG: &str = include_str!("config.json");

struct Component;

impl bindings::exports::dsh::pages::diagrams::Guest for Component {
    fn draw(source: String, id: String) -> Result<String, String> {
        draw(&source, &id).map_err(|error| error.to_string())
    }
}

fn draw(source: &str, id: &str) -> Result<String, Box<dyn std::error::Error>> {
    let config = SourcePresentationConfig::from_value(serde_json::from_str(CONFIG)?);
    let renderer = Renderer::new()
        .with_presentation_engine(MermaidEngine::new().with_site_config(config))
        .with_parse_options(ParseOptions::strict());
    // The contract refuses scripts, outside resources and styles that reach past the diagram.
    let request = SvgRequest::default()
        .with_pipeline(SvgPipeline::parity().with_static_inline_contract(id))
        .with_options(SvgRenderOptions { diagram_id: Some(id.to_owned()), ..Default::default() });
    Ok(renderer.render_svg_with(source, request, OperationControl::new())?.svg().to_owned())
}
