//! Explains a failed parse to a GM. pest only says where it stopped and which rules it tried.

mod slips;

use super::keywords::{self, is_reserved};
use super::layout;
use super::parser::{self, Rule};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::source::Span;
use crate::language::source::words::{clip, listed, nearest};
use pest::error::{Error, ErrorVariant, InputLocation};

pub fn explain(error: &Error<Rule>, text: &str, span: Span) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    // pest's only message of its own is that its stack ran out.
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return parser::too_deep(span);
    };
    let failure = ParseFailure {
        text,
        span,
        at,
        tried: positives,
    };
    failure
        .unclosed_text()
        .or_else(|| failure.unexpected_character())
        .or_else(|| failure.slip_in_list())
        .or_else(|| failure.slip_in_line())
        .or_else(|| failure.common_mistake())
        .or_else(|| failure.unclosed_bracket())
        .unwrap_or_else(|| failure.unexpected())
}

struct ParseFailure<'a> {
    text: &'a str,
    span: Span,
    at: usize,
    tried: &'a [Rule],
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_invisible(c: char) -> bool {
    let has_no_width = matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
    );
    c.is_control() || c.is_whitespace() || has_no_width
}

impl ParseFailure<'_> {
    fn before(&self) -> &str {
        self.text[..self.at].trim_end()
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Returns the word or sign at which parsing stopped.
    fn found(&self) -> &str {
        let rest = self.rest();
        let word = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        &rest[..word.max(rest.ceil_char_boundary(1))]
    }

    fn here(&self) -> Span {
        let marks = layout::code(self.before()).filter(|(_, c)| !c.is_whitespace());
        match marks.last() {
            Some((at, c)) if self.found().is_empty() => self.span.within(at..at + c.len_utf8()),
            _ => self.span.within(self.at..self.at + self.found().len()),
        }
    }

    fn tried(&self, rule: Rule) -> bool {
        self.tried.contains(&rule)
    }

    fn error(&self, code: Code, message: &str, help: &str) -> Option<Diagnostic> {
        Some(Diagnostic::error(code, message).at(self.here()).help(help))
    }

    fn unclosed_text(&self) -> Option<Diagnostic> {
        let (at, _) = layout::code(self.text)
            .filter(|&(_, c)| c == '"')
            .last()
            .filter(|_| self.tried(Rule::p_quote) && self.rest().is_empty())?;
        let help = if self.text[at..].contains('”') {
            "The curly ” does not end it. Type a straight \"."
        } else {
            "End it with a straight \"."
        };
        let problem = error!(Unclosed, "this text has no closing quote").help(help);
        Some(problem.label(self.span.within(at..at + 1), "it starts here"))
    }

    fn unexpected_character(&self) -> Option<Diagnostic> {
        let c = self.rest().chars().next()?;
        let (name, help) = match c {
            '“' | '”' | '„' | '«' | '»' | '‘' | '’' => (
                "a curly quote",
                "Type a straight \" instead. Word processors curl them.",
            ),
            '\'' => (
                "a single quote",
                "Put text in double quotes, as in \"Large\".",
            ),
            '—' | '‐' | '‑' | '‒' | '―' => ("a long dash", "Type a plain - instead."),
            '²' | '³' => ("a raised digit", "Write a power with ^, as in size^2."),
            '√' | '∛' => ("a root sign", "Write sqrt(x) or cbrt(x)."),
            '½' | '¼' | '¾' | '⅓' | '⅔' => {
                ("a fraction sign", "Write a decimal, such as 0.5.")
            }
            '·' | '∙' | '⋅' | '∗' => ("a multiplication dot", "Type * instead."),
            c if c.is_ascii_graphic() || c.is_alphanumeric() => return None,
            c if is_invisible(c) => (
                "an invisible character",
                "Delete it, or type the line again.",
            ),
            _ => (
                "a character that formulas don't use",
                "Delete it, or put it inside quotes.",
            ),
        };
        let message = format!("`{c}` (U+{:04X}) is {name}", u32::from(c));
        self.error(Code::Character, &message, help)
    }

    fn common_mistake(&self) -> Option<Diagnostic> {
        let (before, rest, found) = (self.before(), self.rest(), self.found());
        let first_word = self.text.split(|c| !is_letter(c)).next().unwrap_or("");
        let after_operand = self.tried(Rule::infix);
        let starts_line = self.text[before.len()..self.at].contains('\n');
        let digit = |c: char| c.is_ascii_digit();
        const INDENTED_TOO_FAR: (&str, &str) = (
            "this line is indented, so it is read as part of the declaration above",
            "Line it up with that declaration, or join the two with an operator.",
        );
        let (message, help): (&str, &str) = match found {
            "," if before.ends_with(digit) && rest[1..].starts_with(digit) => {
                let message = "a number can't have a decimal comma";
                return self.error(Code::AmbiguousNumber, message, "Write a point, as in 1.5.");
            }
            "=" if after_operand && rest.starts_with("=>") || rest.starts_with("=<") => {
                ("this comparison is written backwards", "Write >= or <=.")
            }
            "=" if after_operand && self.looks_like_new_declaration() => INDENTED_TOO_FAR,
            "=" if after_operand => (
                "a single `=` gives a name its value, and can't compare",
                "Write == to ask whether two things are equal.",
            ),
            "=" if rest.starts_with("==") && self.tried(Rule::p_equals) => (
                "`==` compares, and can't give a name its value",
                "Write a single =.",
            ),
            ">" if before.ends_with('<') => (
                "`<>` is not a comparison here",
                "Write != for \"is not equal to\".",
            ),
            "x" | "X" if after_operand && !starts_line && before.ends_with(')') => (
                "`x` multiplies only plain dice, as in 2d6 x 10",
                "Write * instead.",
            ),
            "&" => (
                "`&` is not an operator",
                "Write `and`, or put formulas inside text: \"{a} and {b}\".",
            ),
            "|" if rest.starts_with("||") => ("`||` is not an operator", "Write `or`."),
            "|" if self.at == 0 || first_word != "table" => (
                "this row is not part of a table",
                "Start a table with a line such as `table Engines`.",
            ),
            "!" if before.ends_with(digit) && rest[1..].starts_with(['<', '>']) => (
                "dice explode on their top face, and no other can be chosen",
                "To compare their total, put a space after the `!`, as in `3d6! > 12`.",
            ),
            "!" => ("`!` is not an operator", "Write `not`."),
            "*" if before.ends_with('*') => (
                "`**` is not an operator",
                "Write a power with ^, as in size^2.",
            ),
            "%" => (
                "`%` can only follow a number",
                "For a percentage of a value write `x * 1%`, and for a remainder `mod(a, b)`.",
            ),
            "/" if rest.starts_with("//") || before.ends_with('/') => {
                ("`//` does not start a comment", "Start a comment with #.")
            }
            "for" if after_operand && self.open_bracket().is_some() => (
                "a list made with `for` needs brackets of its own here",
                "Put [ and ] around it, as in `max(0, [c.weight for c in cargo])`.",
            ),
            "when" | "from" | "to" | "over" | "under" | "starting"
                if after_operand && self.tried(Rule::EOI) && self.is_value() =>
            {
                (&format!("`{found}` goes before the `=`"), &self.pattern())
            }
            "is" if after_operand => (
                "`is` is only used in `is one of`",
                "Write == to ask whether two things are equal.",
            ),
            "-" if !after_operand && self.text[..self.at].ends_with(is_letter) => (
                "only the names of rulesets and house rules take hyphens",
                "Join the words with _, as in top_speed.",
            ),
            "}" | ")" | "]"
                if self.open_bracket().is_none() && (self.at == 0 || self.tried(Rule::EOI)) =>
            {
                (
                    &format!("this `{found}` closes nothing"),
                    "Delete it. If it ends a block, indent the lines inside that block.",
                )
            }
            _ if self.tried(Rule::k_else) && !found.starts_with(is_letter) => (
                "this `if` has no `else`",
                "Say what the value is otherwise, as in `if turbo then 5 else 0`.",
            ),
            _ if starts_line
                && after_operand
                && self.open_bracket().is_none()
                && found.starts_with(is_letter)
                && !self.tried(Rule::k_then)
                && !self.tried(Rule::k_else) =>
            {
                INDENTED_TOO_FAR
            }
            _ if is_reserved(found)
                && (self.at == 0 && !rest[found.len()..].trim_start().starts_with(['=', ':'])) =>
            {
                return self.not_indented();
            }
            _ if is_reserved(found)
                && (self.at == 0
                    || before == first_word && keywords::is_starter(before)
                    || before.ends_with('(')) =>
            {
                (
                    &format!("`{found}` joins formulas, so it can't be a name"),
                    &format!("Choose another name, such as `{found}_value`."),
                )
            }
            _ if self.at == 0 && rest.starts_with(['+', '-', '*', '/', '"', '(', '[']) => {
                return self.not_indented();
            }
            _ if before == first_word
                && !before.is_empty()
                && !keywords::is_starter(before)
                && (found.starts_with(is_letter) || found == "\"") =>
            {
                let help = match nearest(before, keywords::starters()) {
                    Some("house") => "Did you mean `house rule`?",
                    Some(near) => &format!("Did you mean `{near}`?"),
                    None => {
                        "A name has no spaces: join its words with _, as in `top_speed = 100 mph`."
                    }
                };
                let word = clip(before, 40);
                let problem = error!(Syntax, "`{word}` does not start a declaration");
                return Some(problem.at(self.span.within(0..before.len())).help(help));
            }
            _ => return None,
        };
        self.error(Code::Syntax, message, help)
    }

    /// Tells whether this declares an input, or else a formula that goes on with its own clause.
    fn is_value(&self) -> bool {
        let first_word = self.text.split(|c| !is_letter(c)).next().unwrap_or("");
        match self.found() {
            _ if !self.before().contains('=') => false,
            "when" if first_word == "change" => true,
            "when" | "starting" if !keywords::is_starter(first_word) => true,
            found => first_word == "input" && found != "starting",
        }
    }

    /// Tells whether parsing stopped in a continuation line that starts `name =`.
    fn looks_like_new_declaration(&self) -> bool {
        self.before()
            .rsplit_once('\n')
            .is_some_and(|(_, line)| line.trim().chars().all(is_letter))
    }

    fn not_indented(&self) -> Option<Diagnostic> {
        self.error(
            Code::Syntax,
            &format!("a declaration can't start with `{}`", self.found()),
            "If this line goes on from the one above, indent it further.",
        )
    }

    /// Finds the innermost bracket that is open where parsing stopped.
    fn open_bracket(&self) -> Option<(usize, char)> {
        let mut open = Vec::new();
        for (at, c) in layout::code(&self.text[..self.at]) {
            match c {
                '(' | '[' | '{' => open.push((at, c)),
                ')' | ']' | '}' => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    fn unclosed_bracket(&self) -> Option<Diagnostic> {
        let (at, opener) = self.open_bracket()?;
        let (closer, rule) = match opener {
            '(' => (')', Rule::p_close),
            '[' => (']', Rule::p_close_square),
            _ => ('}', Rule::p_close_brace),
        };
        let ended = matches!(self.found(), "" | ")" | "]" | "}" | ":") && self.tried(rule);
        let help = format!(
            "Add the `{closer}`. \
             If the declaration runs over several lines, indent all but the first."
        );
        let problem = error!(Unclosed, "this `{opener}` is never closed").help(help);
        ended.then(|| problem.label(self.span.within(at..at + 1), "opened here"))
    }

    fn unexpected(&self) -> Diagnostic {
        let wanted = self.tried.iter().filter_map(|&rule| self.describe(rule));
        let wanted: indexmap::IndexSet<&str> = wanted.collect();
        let message = match self.found() {
            "" => "this stops before it is finished".to_owned(),
            found => format!("`{}` was not expected here", clip(found, 40)),
        };
        let label = match (wanted.is_empty(), self.found().is_empty()) {
            (true, _) => String::new(),
            (false, true) => format!("{} should follow this", listed(&wanted, "or")),
            (false, false) => format!("{} should come here", listed(&wanted, "or")),
        };
        Diagnostic::error(Code::Syntax, message)
            .label(self.here(), label)
            .help(self.pattern())
    }

    fn describe(&self, rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::formula | Rule::quantity | Rule::rolled | Rule::sheet_line => "a value",
            _ if self.tried(Rule::quantity) => return None,
            Rule::infix => "an operator",
            Rule::name
            | Rule::word
            | Rule::rule_name
            | Rule::target
            | Rule::setting
            | Rule::parameter => "a name",
            Rule::text => "text in quotes",
            Rule::type_ | Rule::yes_no => "a type or a unit",
            Rule::unit
                if !self.tried(Rule::yes_no)
                    && !self.before().ends_with(|c: char| c.is_ascii_digit()) =>
            {
                "a unit"
            }
            Rule::rows => "rows that start with `|`",
            Rule::block | Rule::p_open_brace => "`{`",
            Rule::p_close_brace => "`}`",
            Rule::p_open => "`(`",
            Rule::p_close => "`)`",
            Rule::p_close_square => "`]`",
            Rule::p_comma => "`,`",
            Rule::p_colon => "`:`",
            Rule::p_equals => "`=`",
            Rule::style => "a style",
            Rule::k_as => "`as`",
            Rule::k_then => "`then`",
            Rule::k_else => "`else`",
            Rule::k_to => "`to`",
            Rule::k_from => "`from`",
            Rule::k_where => "`where`",
            Rule::k_when | Rule::condition => "`when`",
            Rule::k_printed => "`printed`",
            _ => return None,
        })
    }

    /// Gives an example of the kind of declaration that this one seems to be.
    fn pattern(&self) -> String {
        if self.text[..self.at].matches('"').count() % 2 == 1 {
            return r"Inside text, braces hold a formula. Write \{ for a plain brace.".to_owned();
        }
        let pattern = match self.text.split_whitespace().next().unwrap_or("") {
            "ruleset" => "ruleset wagons \"Wagons and carts\"",
            "extends" => "extends wagons",
            "unit" => "unit sp = 0.1 gp",
            "table" => "table Frames`, with rows below it such as `| name | weight: lb |",
            "part" => "part Load { … }",
            "input" => "input horses: whole from 1 to 8 when is_drawn = 1",
            "function" => "function half(weight: lb): lb = weight / 2",
            "error" | "violation" | "warning" | "note" => {
                "violation overloaded when load > capacity: \"Too heavy.\""
            }
            "sheet" => "sheet \"Load\" { cargo, load of capacity }",
            "show" => "show price, Load.weight as 0.01, total",
            "include" => "include \"./drives.rules\"",
            "house" => "house rule bad-roads \"The roads are badly kept\" { … }",
            "change" if self.found() == "when" => "change tow_speed when is_towing = 10 mph",
            "change" => "change speed = previous * 75%",
            "example" => "example \"An empty cart\" { … }",
            "given" => "given frame = \"Cart\", horses = 2",
            "expect" => "expect speed = 4 mph",
            _ if self.found() == "when" => "tow_speed: mph when is_towing = speed / 2",
            _ if self.found() == "starting" => "frame: lb starting at 0 = 10% * load",
            _ => "weight: lb = frame.weight + 2 * load",
        };
        format!("Follow this pattern: `{pattern}`")
    }
}
