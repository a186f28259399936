use fast_qr::{ECL, QRBuilder, convert::svg::SvgBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::{Error, Result},
    panels,
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// The link.
    url: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Code {
    /// Block characters, to show light on dark.
    text: String,
    /// Black on white, with a margin.
    svg: String,
}

pub struct Qr;

impl Tool for Qr {
    const NAME: &str = "qr";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "Draw a link as a QR code.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::NOTHING;
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Code;

    fn run(Arguments { url }: Arguments, _call: &Call) -> Result<Code> {
        let code = QRBuilder::new(url).ecl(ECL::L).build().map_err(|_| {
            Error::argument("The link is too long for a QR code.", "The limit is 2,953 bytes.")
        })?;
        Ok(Code { text: code.to_str(), svg: SvgBuilder::default().to_str(&code) })
    }
}

impl Present for Code {
    fn text(&self) -> String {
        self.text.clone()
    }
}
