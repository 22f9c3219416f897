//! Compares JSON with a pattern, which leaves room for all that a later release may add.

use serde_json::Value;

/// JSON has twelve digits, and the order of a sum may change the last few.
const TOLERANCE: f64 = 1e-9;

/// The error gives the path to the first difference.
pub fn compare(pattern: &Value, found: &Value) -> Result<(), String> {
    let agrees = match (pattern, found) {
        (Value::Object(patterns), Value::Object(object)) => {
            for (key, pattern) in patterns {
                let value = object.get(key).ok_or(format!(".{key} is missing"))?;
                compare(pattern, value).map_err(|rest| format!(".{key}{rest}"))?;
            }
            true
        }
        (Value::Array(patterns), Value::Array(list)) => return compare_lists(patterns, list),
        // A seed has more digits than a float can hold.
        (Value::Number(a), Value::Number(b)) if a.is_u64() && b.is_u64() => a == b,
        (Value::Number(a), Value::Number(b)) => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            (a - b).abs() <= TOLERANCE * a.abs()
        }
        _ => match pattern.as_str() {
            Some("<any>") => true,
            Some("<text>") => found.is_string(),
            Some("<number>") => found.is_number(),
            Some("<boolean>") => found.is_boolean(),
            _ => pattern == found,
        },
    };
    if agrees {
        Ok(())
    } else {
        Err(format!(" is {found}, and should be {pattern}"))
    }
}

fn compare_lists(patterns: &[Value], list: &[Value]) -> Result<(), String> {
    if patterns.first().is_some_and(|first| first == "...") {
        for pattern in &patterns[1..] {
            if !list.iter().any(|value| compare(pattern, value).is_ok()) {
                return Err(format!(" has nothing like {pattern}"));
            }
        }
        return Ok(());
    }
    if patterns.len() != list.len() {
        let (wanted, list) = (patterns.len(), Value::from(list));
        return Err(format!(" is {list}, and should have {wanted} elements"));
    }
    for (index, (pattern, value)) in patterns.iter().zip(list).enumerate() {
        compare(pattern, value).map_err(|rest| format!("[{index}]{rest}"))?;
    }
    Ok(())
}

#[test]
fn a_pattern_allows_additions_and_nothing_else() {
    use serde_json::json;

    let found = json!({ "mass": 2.5, "name": "Cart", "list": [1, 2], "seed": u64::MAX });
    for pattern in [
        json!({ "mass": 2.500_000_000_1, "name": "<text>" }),
        json!({ "mass": "<number>", "list": ["...", 2] }),
        json!({ "name": "<any>", "list": [1, 2.0] }),
    ] {
        assert_eq!(compare(&pattern, &found), Ok(()));
    }
    for pattern in [
        json!({ "mass": 2.500_001 }),
        json!({ "mass": "<text>" }),
        json!({ "mass": "<boolean>" }),
        json!({ "name": "<number>" }),
        json!({ "name": "cart" }),
        json!({ "name": {} }),
        json!({ "name": ["..."] }),
        json!({ "other": "<any>" }),
        json!({ "list": [1] }),
        json!({ "list": [2, 1] }),
        json!({ "list": ["...", 3] }),
        json!({ "seed": u64::MAX - 1 }),
    ] {
        assert!(compare(&pattern, &found).is_err(), "{pattern}");
    }
}
