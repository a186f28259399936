//! LaTeX to MathML.

use ammonia::Builder;
use math_core::{LatexToMathML, MathDisplay};

/// The converter recurses on groups and on commands' arguments, so these bound its stack.
const MAX_DEPTH: usize = 50;
const MAX_COMMANDS: usize = 500;

const ELEMENTS: &str = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom \
    mprescripts mroot mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover \
    a b code em i s span u";
const ATTRIBUTES: &str = "accent accentunder class depth display displaystyle form height href id \
    largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rspace \
    scriptlevel stretchy style symmetric voffset width";
const STYLE_PROPERTIES: &str = "border-left border-right border-top color font-size \
    font-variant-caps justify-items margin-left math-shift padding-bottom padding-left \
    padding-right padding-top text-align width";

#[derive(Default)]
pub struct Math {
    converter: LatexToMathML,
    sanitiser: Option<Builder<'static>>,
}

impl Math {
    /// Equations are numbered through the page.
    pub fn convert(&mut self, latex: &str, display: MathDisplay) -> Result<String, String> {
        check_size(latex)?;
        let converted = self.converter.convert_with_global_state(latex, display);
        let mathml = converted.map_err(|error| error.to_string())?.mathml;
        // The converter leaves some text unescaped, such as that of `\operatorname`.
        Ok(self.sanitiser.get_or_insert_with(sanitiser).clean(&mathml).to_string())
    }
}

fn sanitiser() -> Builder<'static> {
    let mut builder = Builder::empty();
    builder
        .tags(ELEMENTS.split(' ').collect())
        .generic_attributes(ATTRIBUTES.split(' ').collect())
        .filter_style_properties(STYLE_PROPERTIES.split(' ').collect());
    builder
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
