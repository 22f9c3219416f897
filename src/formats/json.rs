//! JSON, one value to a line.

use crate::language::source::words::is_control;
use serde::Serialize;

/// JSON allows some characters that a terminal would obey, so those are escaped too.
pub fn line(value: &impl Serialize) -> String {
    // Only a map whose keys are not text can fail, and none of ours is one.
    let mut line = serde_json::to_string(value).unwrap_or_default();
    if line.contains(is_control) {
        let escaped = |c| {
            if is_control(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        line = line.chars().map(escaped).collect();
    }
    line + "\n"
}
