//! JSON schemas, made from the tools' types in the subset that DSH accepts. An optional field is
//! left out, never null.

use schemars::{
    Schema, SchemaGenerator,
    generate::SchemaSettings,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};

use crate::text;

const OUTPUT_KEYWORDS: [&str; 9] = [
    "type",
    "oneOf",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
    "const",
    "description",
];

/// A type's `JsonSchema::json_schema`.
pub type Source = fn(&mut SchemaGenerator) -> Schema;

pub fn of_input(source: Source) -> Value {
    generate(source, |schema| {
        // The model pays for every character of these on every turn.
        for noise in ["title", "format", "default", "minimum"] {
            schema.remove(noise);
        }
    })
}

pub fn of_output(source: Source) -> Value {
    generate(source, |schema| {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        } else if let Some(values) = schema.get_mut("additionalProperties") {
            // DSH refuses a whole tool that gives a schema for a map's values.
            *values = (*values != false).into();
        }
        if let Some(keywords) = schema.as_object_mut() {
            keywords.retain(|keyword, _| OUTPUT_KEYWORDS.contains(&keyword.as_str()));
        }
    })
}

fn generate(source: Source, trim: fn(&mut Schema)) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = source(&mut settings.into_generator());
    RecursiveTransform(tidy).transform(&mut schema);
    RecursiveTransform(trim).transform(&mut schema);
    schema.to_value()
}

fn tidy(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = text::collapse_whitespace(description);
    }
    if schema.get("type") == Some(&json!("object"))
        && schema.get("additionalProperties") == Some(&json!(false))
    {
        schema.ensure_object().entry("properties").or_insert_with(|| json!({}));
    }
}

pub fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let present = fields.into_iter().filter(|(_, value)| !value.is_null());
            present.map(|(name, value)| (name, without_nulls(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        value => value,
    }
}
