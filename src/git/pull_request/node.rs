//! Part of an answer, read by JSON pointer.

use serde_json::Value;

/// GitHub leaves null whatever was deleted or is hidden, so nothing here fails.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub fn optional(self, pointer: &str) -> Option<String> {
        self.0.pointer(pointer)?.as_str().map(Into::into)
    }

    pub fn text(self, pointer: &str) -> String {
        self.optional(pointer).unwrap_or_default()
    }

    /// The value of an enum, in lower case.
    pub fn word(self, pointer: &str) -> Option<String> {
        self.optional(pointer).map(|word| word.to_lowercase())
    }

    /// A list of such values.
    pub fn words(self, pointer: &str) -> Option<Vec<String>> {
        let list = self.0.pointer(pointer)?.as_array()?;
        Some(list.iter().filter_map(|item| Node(item).word("")).collect())
    }

    pub fn flag(self, pointer: &str) -> bool {
        self.0.pointer(pointer) == Some(&Value::Bool(true))
    }

    pub fn count(self, pointer: &str) -> u64 {
        self.0.pointer(pointer).and_then(Value::as_u64).unwrap_or_default()
    }

    pub fn nodes(self, connection: &str) -> impl Iterator<Item = Self> + use<'a> {
        let nodes = self.0.pointer(&format!("{connection}/nodes")).and_then(Value::as_array);
        nodes.into_iter().flatten().filter(|node| !node.is_null()).map(Node)
    }
}
