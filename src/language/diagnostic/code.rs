//! The kinds of diagnostic. Each has a case in `tests/diagnostics/` and a line in the manual.

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }
        }
    };
}

codes! {
    // Files and the command line
    Unreadable "unreadable",
    Unwritable "unwritable",
    UnknownRuleset "unknown-ruleset",
    Header "header",
    Usage "usage",
    Limit "limit",

    // Syntax
    Syntax "syntax",
    Unclosed "unclosed",
    Character "character",
    AmbiguousNumber "ambiguous-number",
    Misplaced "misplaced",
    BadDice "bad-dice",

    // Names, types and units
    UnknownName "unknown-name",
    UnknownUnit "unknown-unit",
    UnknownChoice "unknown-choice",
    Duplicate "duplicate",
    WrongType "wrong-type",
    WrongUnit "wrong-unit",
    AddedPercent "added-percent",
    Arguments "arguments",
    Loop "loop",
    Recursion "recursion",
    MisplacedRoll "misplaced-roll",
    BadStyle "bad-style",
    Ignored "ignored",

    // Tables
    TableShape "table-shape",
    BadCell "bad-cell",
    Overlap "overlap",
    Gap "gap",
    Redirect "redirect",

    // House rules
    UnknownHouseRule "unknown-house-rule",
    NoTarget "no-target",
    Clash "clash",
    Excluded "excluded",
    RuleOrder "rule-order",
    Capture "capture",
    UnusedDefault "unused-default",

    // Vehicles
    VehicleSyntax "vehicle-syntax",
    Fleet "fleet",
    UnknownInput "unknown-input",
    MissingInput "missing-input",
    BadValue "bad-value",
    OutOfBounds "out-of-bounds",
    UnusedInput "unused-input",
    BadLink "bad-link",
    BadWaiver "bad-waiver",
    BadRange "bad-range",
    BrokenRule "broken-rule",
    Unrollable "unrollable",
    KeptSeed "kept-seed",

    // Computing
    Arithmetic "arithmetic",
    NotWhole "not-whole",
    NoRow "no-row",
    NotAvailable "not-available",
    DoesNotApply "does-not-apply",
    EmptyList "empty-list",
    Unsettled "unsettled",
    NoGoal "no-goal",

    // Tests
    FailedExample "failed-example",
    ChangedSheet "changed-sheet",
}
