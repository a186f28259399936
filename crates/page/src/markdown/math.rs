//! LaTeX to MathML.

use math_core::{LatexToMathML, MathDisplay};

/// The converter recurses on groups and on commands' arguments, so these bound its stack.
const MAX_DEPTH: usize = 50;
const MAX_COMMANDS: usize = 500;

#[derive(Default)]
pub struct Math(LatexToMathML);

impl Math {
    /// Equations are numbered through the page.
    pub fn convert(&mut self, latex: &str, display: MathDisplay) -> Result<String, String> {
        check_size(latex)?;
        let converted = self.0.convert_with_global_state(latex, display);
        converted.map(|result| result.mathml).map_err(|error| error.to_string())
    }
}

fn check_size(latex: &str) -> Result<(), String> {
    let (mut depth, mut commands) = (0_usize, 0);
    for byte in latex.bytes() {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'\\' | b'^' | b'_' => commands += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} groups"));
        }
        if commands > MAX_COMMANDS {
            return Err(format!("it has more than {MAX_COMMANDS} commands; split it"));
        }
    }
    Ok(())
}
