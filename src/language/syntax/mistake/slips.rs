//! The likely slips in ranges, `sort`, `with`, `show` and `design of`.

use super::{ParseFailure, Rule};
use crate::language::diagnostic::{Code, Diagnostic};

const BRACKETS_BEFORE_BY: &str = "A list made with `for` needs brackets of its own there, as in \
                                  `sort([g for g in guns if g.range > 2] by mass)`.";

impl ParseFailure<'_> {
    pub(super) fn slip_in_list(&self) -> Option<Diagnostic> {
        let (at, opener) = self.open_bracket().filter(|_| self.tried(Rule::infix))?;
        let (function, inside) = (self.text[..at].trim_end(), &self.text[at..self.at]);
        let has = |word| inside.split_whitespace().any(|own| own == word);
        // The grammar reads the `2 by` of `sort(… > 2 by mass)` as a quantity.
        let took_by_for_unit = self.before().ends_with(" by")
            && (function.ends_with("sort") || function.ends_with("group"));
        let (message, help) = match (self.found(), opener) {
            _ if took_by_for_unit => (
                "`by` follows a number here, and not a list",
                BRACKETS_BEFORE_BY,
            ),
            ("by", _) => (
                "`by` can only follow the list in `sort(…)` or `group(…)`",
                BRACKETS_BEFORE_BY,
            ),
            ("if", '[') if !has("for") => (
                "`if` can't follow an element of a list",
                "Write `when`, as in `[a, b when c]`.",
            ),
            (found, _)
                if found == "to" && !has("from")
                    || opener == '[' && has("to") && matches!(found, "," | "when" | "for") =>
            {
                (
                    "a range stands alone in square brackets",
                    "Write it as in `sum([1 to 3])` or `[0, [5 to 9]]`.",
                )
            }
            _ => return None,
        };
        self.error(Code::Syntax, message, help)
    }

    pub(super) fn slip_in_line(&self) -> Option<Diagnostic> {
        let (before, found) = (self.before(), self.found());
        let follows_step = before.ends_with(|c: char| c.is_ascii_digit())
            || found.starts_with(|c: char| c.is_ascii_digit());
        let (message, help) = match before.split_whitespace().next()? {
            "with" if !found.starts_with(['=', ':', '(']) => (
                "`with` takes the names of house rules",
                "Write them with commas and no quotes, as in `with errata, bad-roads`.",
            ),
            "without" if before == "without" && !found.is_empty() => (
                "`without` can't stand in a file of rules",
                "A vehicle turns a rule off with `without = [\"errata\"]`, and an example with \
                 `given without = [\"errata\"]`.",
            ),
            "show" if follows_step && before.contains(" as") => (
                "a step is a plain decimal",
                "It counts in the unit that is shown. Write it as in `as kg, 0.25`.",
            ),
            _ if before.ends_with("design of")
                || before.contains("design of") && matches!(found, "/" | ".") =>
            {
                (
                    "a ruleset's name or path should follow `design of`",
                    "Put a path in quotes, as in `design of \"./ships.rules\"`.",
                )
            }
            _ => return None,
        };
        self.error(Code::Syntax, message, help)
    }
}
