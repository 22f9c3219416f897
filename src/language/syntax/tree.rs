//! The syntax tree: what a file says, before anything is looked up.
//!
//! A tree lasts as long as its ruleset is in use, so whatever is large or rare is boxed.

pub use super::deferred::{LazyExample, LazyHouseRule};
pub use super::expr::*;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::Dice;
use crate::language::source::{FileId, Span};
use ecow::EcoString;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: EcoString,
    pub span: Span,
}

/// A path as it is written, and the file that it starts from.
pub type WrittenPath = (FileId, EcoString);

#[derive(Clone, Debug)]
pub struct Declaration {
    pub span: Span,
    /// The `##` lines above it.
    pub doc: Option<Arc<str>>,
    pub kind: DeclarationKind,
}

impl Declaration {
    /// Gives the house rules that it names, if it is a `with` line.
    pub fn standing_rules(&self) -> &[Name] {
        match &self.kind {
            DeclarationKind::With(names) => names,
            _ => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Header(Box<Header>),
    Credit(Box<Credit>),
    /// The path of a file whose declarations count as written here.
    Include(Box<Name>),
    /// The house rules that an example turns on, or that stand for a ruleset or a campaign.
    With(Vec<Name>),
    Unit(Box<UnitDefinition>),
    Table(Box<TableSyntax>),
    Part(Box<Name>, Box<[Declaration]>),
    Value(Box<ValueSyntax>),
    Check(Box<CheckSyntax>),
    Sheet(Box<Name>, Box<[SheetLineSyntax]>),
    Summary(Box<Expr>),
    Show(Box<ShowSyntax>),
    Example(Box<LazyExample>),
    HouseRule(Box<LazyHouseRule>),

    // These may stand only in a house rule.
    Relation(Relation, Vec<Name>),
    Change(Box<ChangeSyntax>),
    AddRows(Box<Name>, Box<Rows>),
    AddColumns(Box<Name>, Box<Rows>),
    Extend(Box<Name>, Box<[Declaration]>),
    Remove(Box<Expr>),
    RemoveSheet(Box<Name>),

    // These may stand only in an example.
    Given(Vec<SettingSyntax>),
    Expect(Box<Expectation>),
    ExpectFindings(FindingKind, Vec<Name>),

    /// A declaration whose parse error has been reported. It keeps the name that it was to have.
    Broken(Option<Box<Name>>),
}

/// `ruleset NAME "Title"`, or `extends NAME`.
#[derive(Clone, Debug)]
pub struct Header {
    pub name: Name,
    pub extends: bool,
    pub title: Option<Name>,
    pub credits: Vec<Credit>,
}

#[derive(Clone, Debug)]
pub enum Credit {
    Source(Name),
    Licence(Name),
}

#[derive(Clone, Debug)]
pub struct UnitDefinition {
    pub name: Name,
    pub symbol: Option<Name>,
    pub prefix: bool,
    pub amount: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct TableSyntax {
    pub name: Name,
    /// The type of a grid's cells. If several are written, the last counts.
    pub cell_types: Vec<TypeSyntax>,
    pub by: Vec<Name>,
    pub interpolate: bool,
    pub rows: Rows,
}

#[derive(Clone, Debug)]
pub struct Rows {
    pub headings: Vec<HeadingSyntax>,
    /// A grid's key that runs across, and its values. `headings` then holds the key that runs down.
    pub across: Option<(HeadingSyntax, Vec<CellSyntax>)>,
    pub rows: Vec<Box<[CellSyntax]>>,
    /// This is false if a broken row was dropped, so that its absence is not reported again.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct HeadingSyntax {
    pub name: Name,
    pub ty: Option<TypeSyntax>,
    pub die: Option<Dice>,
    pub default: Option<CellSyntax>,
}

/// A cell's meaning depends on its column's type, so it stays text until that is known.
pub type CellSyntax = Name;

/// An input, a formula or a function.
#[derive(Clone, Debug)]
pub struct ValueSyntax {
    pub name: Name,
    pub is_input: bool,
    pub ty: Option<Box<TypeSyntax>>,
    pub formula: Option<Expr>,
    pub clauses: Option<Box<Clauses>>,
}

/// What few values have. A [`ValueSyntax`] gives these fields as its own.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub parameters: Option<Vec<(Name, Option<TypeSyntax>)>>,
    pub bounds: Vec<(Comparison, Expr)>,
    pub when: Option<Expr>,
    pub start: Option<Expr>,
}

impl std::ops::Deref for ValueSyntax {
    type Target = Clauses;
    fn deref(&self) -> &Clauses {
        static NONE: Clauses = Clauses {
            parameters: None,
            bounds: Vec::new(),
            when: None,
            start: None,
        };
        self.clauses.as_deref().unwrap_or(&NONE)
    }
}

impl ValueSyntax {
    /// Spells it as a `change` names it: `speed`, or `drag(area, speed)`.
    pub fn as_target(&self) -> String {
        let Some(parameters) = &self.parameters else {
            return self.name.text.to_string();
        };
        let names: Vec<&str> = parameters.iter().map(|(name, _)| &*name.text).collect();
        format!("{}({})", self.name.text, names.join(", "))
    }
}

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FindingKind {
    /// The vehicle's file makes no sense.
    Error,
    /// The vehicle is illegal.
    Violation,
    /// It is legal, but something looks wrong.
    Warning,
    /// It only informs.
    Note,
}

impl FindingKind {
    pub(crate) fn word(self) -> &'static str {
        match self {
            FindingKind::Error => "error",
            FindingKind::Violation => "violation",
            FindingKind::Warning => "warning",
            FindingKind::Note => "note",
        }
    }
}

#[derive(Clone, Debug)]
pub struct CheckSyntax {
    pub kind: FindingKind,
    pub name: Name,
    /// A check that is written with no condition has `yes` here.
    pub when: Expr,
    pub message: Expr,
}

#[derive(Clone, Debug)]
pub struct SheetLineSyntax {
    pub label: Option<Name>,
    /// The formula as written, for a line with no other name.
    pub written: EcoString,
    pub formula: Expr,
    pub limit: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct ShowSyntax {
    /// This is the `lb` of `show unit lb`, which has no `targets`.
    pub unit: Option<UnitSyntax>,
    pub targets: Vec<Expr>,
    pub styles: Vec<(StyleSyntax, Span)>,
}

#[derive(Clone, Debug)]
pub enum StyleSyntax {
    /// A step, and the decimal places that it is written with.
    Step(f64, usize),
    /// A style such as `signed`, or else a unit.
    Named(UnitSyntax),
    /// Written `unit boxes`, which is a unit even if it is spelt like a style.
    Unit(UnitSyntax),
}

#[derive(Clone, Debug)]
pub struct HouseRuleSyntax {
    pub name: Name,
    pub title: Option<Name>,
    pub body: Vec<Declaration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Needs,
    After,
    Excludes,
}

#[derive(Clone, Debug)]
pub struct ChangeSyntax {
    pub target: Expr,
    pub when: Option<Expr>,
    pub formula: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub title: Name,
    pub from: Option<Name>,
    pub body: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub actual: Expr,
    /// Without an expected value, `actual` is a condition that must hold.
    pub expected: Option<Expr>,
    pub about: bool,
    pub printed: Option<Printed>,
}

/// The figure that the book prints, where it differs from the expected one.
#[derive(Clone, Debug)]
pub struct Printed {
    pub figure: Option<Expr>,
    pub reason: Name,
}

#[derive(Clone, Debug)]
pub struct TypeSyntax {
    pub span: Span,
    /// The number of times that `list of` stands before the type.
    pub lists: usize,
    pub kind: TypeKind,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    YesNo,
    Whole(Option<UnitSyntax>),
    Choices(Vec<Name>),
    OneOf(Box<Expr>),
    /// The names in a key column, written `Table.key`.
    Column(Box<Name>, Box<Name>),
    /// The rows of a section, written `Table[key]`.
    Section(Box<Expr>),
    /// A design under the ruleset of this name or path.
    DesignOf(Box<Name>),
    /// A unit; or, if a single word, perhaps a built-in type, a table or a part.
    Named(UnitSyntax),
}

impl Name {
    pub fn new(text: impl Into<EcoString>, span: Span) -> Name {
        let text = text.into();
        Name { text, span }
    }

    /// Identifies a path, which means the same wherever one file writes it.
    pub fn as_written_path(&self) -> WrittenPath {
        (self.span.file, self.text.clone())
    }
}
