//! Holds a successful call to what `describe` promised.

use crate::bindings::{Capabilities, Catalog};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub fn assert_as_described(catalog: &Catalog, name: &str, granted: Capabilities, value: &Value) {
    let Some(tool) = catalog.tools.iter().find(|tool| tool.name == name) else {
        panic!("{name} ran, but the catalog does not list it");
    };
    assert!(tool.needs.contains(granted), "{name} needs {:?} but got {granted:?}", tool.needs);
    let schema = serde_json::from_str(&tool.output_schema).expect("a schema is JSON");
    if let Err(misfit) = fit(&schema, value) {
        panic!("the result of {name} does not fit its output schema: {misfit:#}");
    }
}

/// Checks the subset of JSON Schema that DSH knows.
fn fit(schema: &Value, value: &Value) -> Result<()> {
    let keywords = match schema {
        Value::Object(keywords) => keywords,
        Value::Bool(true) => return Ok(()),
        _ => bail!("not allowed"),
    };
    for (keyword, rule) in keywords {
        let list = || rule.as_array().with_context(|| format!("`{keyword}` is not a list"));
        match (keyword.as_str(), value) {
            ("type", _) => ensure!(has_type(value, rule), "{value} is not of type {rule}"),
            ("const", _) => ensure!(value == rule, "{value} is not {rule}"),
            ("enum", _) => ensure!(list()?.contains(value), "{value} is not among {rule}"),
            ("oneOf", _) => {
                let fitting = list()?.iter().filter(|branch| fit(branch, value).is_ok()).count();
                ensure!(fitting == 1, "{value} fits {fitting} branches of `oneOf`");
            }
            ("required", Value::Object(fields)) => {
                for name in list()?.iter().filter_map(Value::as_str) {
                    ensure!(fields.contains_key(name), "{name} is missing");
                }
            }
            ("properties", Value::Object(fields)) => {
                for (name, field) in fields {
                    if let Some(schema) = rule.get(name) {
                        fit(schema, field).with_context(|| name.clone())?;
                    }
                }
            }
            ("additionalProperties", Value::Object(fields)) => {
                for (name, field) in fields {
                    if schema["properties"].get(name).is_none() {
                        fit(rule, field).with_context(|| name.clone())?;
                    }
                }
            }
            ("items", Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    fit(rule, item).with_context(|| format!("item {index}"))?;
                }
            }
            ("required" | "properties" | "additionalProperties" | "items", _) => {}
            ("title" | "description" | "default" | "examples", _) => {}
            _ => bail!("DSH does not know the keyword `{keyword}`"),
        }
    }
    Ok(())
}

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str() {
        Some("null") => value.is_null(),
        Some("boolean") => value.is_boolean(),
        Some("integer") => value.is_i64() || value.is_u64(),
        Some("number") => value.is_number(),
        Some("string") => value.is_string(),
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::fit;
    use serde_json::json;

    #[test]
    fn each_keyword_accepts_and_refuses() {
        let typed = |name: &str| json!({ "type": name });
        let either = json!({ "oneOf": [typed("number"), typed("integer")] });
        let closed = json!({ "properties": { "a": true }, "additionalProperties": false });
        for (schema, good, bad) in [
            (typed("integer"), json!(1), json!(1.5)),
            (json!({ "const": "a" }), json!("a"), json!("b")),
            (json!({ "enum": ["a", "b"] }), json!("b"), json!("c")),
            (either.clone(), json!(1.5), json!(1)),
            (either, json!(1.5), json!(null)),
            (json!({ "required": ["a"] }), json!({ "a": null }), json!({})),
            (json!({ "properties": { "a": typed("string") } }), json!({}), json!({ "a": 1 })),
            (closed, json!({ "a": 1 }), json!({ "b": 1 })),
            (json!({ "items": typed("null") }), json!([null]), json!([null, 1])),
        ] {
            assert!(fit(&schema, &good).is_ok(), "{good} fits {schema}");
            assert!(fit(&schema, &bad).is_err(), "{bad} does not fit {schema}");
        }
    }

    #[test]
    fn a_keyword_outside_the_subset_is_refused() {
        assert!(fit(&json!({ "$ref": "#/$defs/Page" }), &json!({})).is_err());
    }
}
