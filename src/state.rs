//! Our own small JSON files, in `$DSH_HOME/dsh-pages`.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    error::{Error, Result},
    host::{Area, Folder, store::Slot},
};

const AREA: &str = "state";
const VERSION: u32 = 1;

pub fn area() -> Area {
    Area { name: AREA.into(), folder: Folder::UnderHome("dsh-pages".into()) }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub fn slot(path: &str) -> Slot {
    Slot::new(AREA, path)
}

pub fn location(path: &str) -> String {
    slot(path).location()
}

pub fn load<T: DeserializeOwned + Default>(path: &str) -> Result<T> {
    parse(path, slot(path).read()?.map(|file| file.bytes).as_deref())
}

pub fn update<T>(path: &str, mut change: impl FnMut(&mut T)) -> Result<()>
where
    T: Serialize + DeserializeOwned + Default,
{
    let updated = slot(path).update(|old| {
        let mut content = parse(path, old)?;
        change(&mut content);
        Ok(pretty(&Versioned { version: VERSION, content }))
    });
    updated.map(drop)
}

/// Two-space indent and a final newline, as every stored format has it.
pub fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("stored formats have string keys");
    bytes.push(b'\n');
    bytes
}

fn parse<T: DeserializeOwned + Default>(path: &str, bytes: Option<&[u8]>) -> Result<T> {
    let Some(bytes) = bytes else { return Ok(T::default()) };
    let cause = match serde_json::from_str::<Versioned<T>>(&page::decode(path, bytes)?) {
        Ok(file) if file.version == VERSION => return Ok(file.content),
        Ok(file) => format!("it has version {}, from a newer dsh-pages", file.version),
        Err(error) => error.to_string(),
    };
    Err(Error::new(
        "state-unreadable",
        format!("{} cannot be read: {cause}.", location(path)),
        "It was left as it is. Repair it, move it away, or upgrade dsh-pages.",
    ))
}
