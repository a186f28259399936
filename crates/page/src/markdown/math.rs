//! LaTeX to MathML.

use ammonia::Builder;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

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

/// Common commands that the converter lacks.
const MACROS: [(&str, &str); 6] = [
    ("boxed", r"\begin{array}{|c|}\hline{\displaystyle\,#1\,}\end{array}"),
    ("mathbbm", r"\mathbb{#1}"),
    ("mathds", r"\mathbb{#1}"),
    ("pmb", r"\boldsymbol{#1}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("textcolor", r"{\color{#1}#2}"),
];

pub struct Math {
    converter: LatexToMathML,
    sanitiser: Builder<'static>,
}

impl Math {
    pub fn new() -> Self {
        let macros = MACROS.map(|(name, body)| (name.to_owned(), body.to_owned())).into();
        let converter = LatexToMathML::new(MathCoreConfig { macros, ..MathCoreConfig::default() });
        Self { converter: converter.expect("the macros are valid"), sanitiser: sanitiser() }
    }

    /// Equations are numbered through the page.
    pub fn convert(&mut self, latex: &str, display: MathDisplay) -> Result<String, String> {
        check_size(latex)?;
        let converted = self.converter.convert_with_global_state(&respell(latex), display);
        let mathml = converted.map_err(|error| error.to_string())?.mathml;
        // The converter leaves some text unescaped, such as that of `\operatorname`.
        Ok(self.sanitiser.clean(&mathml).to_string())
    }
}

/// Says the same in the words that the converter has.
fn respell(latex: &str) -> String {
    let latex = latex
        .replace("{split}", "{aligned}")
        .replace("{smallmatrix}", "{matrix}")
        .replace(r"\mbox", r"\text");
    let is_numbered = ["{align}", "{align*}", "{equation", "{gather}", "{gather*}", "{multline"];
    if latex.contains(r"\tag") && !is_numbered.iter().any(|name| latex.contains(name)) {
        return format!(r"\begin{{equation}}{latex}\end{{equation}}");
    }
    latex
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
