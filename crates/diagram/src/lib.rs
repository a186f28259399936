//! A component with no capabilities that draws Mermaid diagrams.
