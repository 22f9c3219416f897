//! The expression graph: a checked ruleset, with names turned into indices and units into factors.

mod circle;
mod design;
mod figure;
mod missing;
mod names;
mod node;
mod node_types;
mod show;
mod style;
mod table;
mod types;
mod value;

pub use design::{CARRIED_DESIGN, DesignRuleset, DesignRulesets, OtherRuleset};
pub use names::{ChoiceDeclarations, Entity, NameIndex, Namespace, Occurrence};
pub use node::{Arrangement, Node, Operation, Reduction, Setting};
pub use node_types::NodeTypes;
pub use style::Style;
pub use table::{Cell, Column, Content, Row, Section, Table};
pub use types::{Choices, Measure, Type, absurd_unit, declaring_unit};
pub use value::{Texts, Value};

use crate::language::diagnostic::Diagnostic;
use crate::language::house::Layer;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::dice::Dice;
use crate::language::quantity::standard::STANDARD;
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::syntax::tree::{FindingKind, Name};
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Arc;

macro_rules! ids {
    ($($id:ident $(=> $field:ident: $entry:ty)?,)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl std::ops::Index<$id> for Graph {
            type Output = $entry;
            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$field[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$field[id.index()]
            }
        })?
    )*};
}

ids! {
    NodeId => nodes: Node,
    DefId => definitions: Definition,
    PartId => parts: Part,
    TableId => tables: Table,
    SectionId => sections: Section,
    RowId => rows: Row,
    TextId,
    DiceId,
    ItemId,
    DesignId,
}

impl PartId {
    /// The vehicle is the outermost part.
    pub const VEHICLE: PartId = PartId(0);
}

impl ItemId {
    /// The vehicle is the one item of its part.
    pub const VEHICLE: ItemId = ItemId(0);
}

#[derive(Debug, Default)]
pub struct Graph {
    /// A node comes after its operands. Only definitions can lead in a circle.
    pub nodes: Vec<Node>,
    /// The spans and types run parallel to `nodes`.
    pub spans: Vec<Span>,
    pub types: NodeTypes,
    /// The locals that each item or call can see, if it can see any.
    pub visible_locals: FxHashMap<NodeId, Box<[u32]>>,
    pub definitions: Vec<Definition>,
    pub parts: Vec<Part>,
    pub tables: Vec<Table>,
    pub sections: Vec<Section>,
    pub rows: Vec<Row>,
    pub texts: Texts,
    pub dice: Vec<Dice>,
    /// The ruleset's own units, by name and by symbol.
    pub units: IndexMap<EcoString, Unit>,
    /// What `show unit` says. The styles of values and columns are in their types.
    pub unit_styles: Vec<(Unit, Arc<Style>)>,
    /// The active house rules, in order.
    pub house_rules: Vec<HouseRule>,
    pub summary: Option<DefId>,
    /// The extra formulas that the caller asked for, in the order asked.
    pub questions: Vec<DefId>,
    /// The warnings about the rules that go with every vehicle's results.
    pub warnings: Vec<Diagnostic>,
    /// The checker makes this only if it is asked to.
    pub names: Option<Box<NameIndex>>,
}

/// Something that is computed once for each item of its owner, or a function.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    /// A helper takes the name of what it serves.
    pub name: EcoString,
    pub span: Span,
    pub role: Role,
    pub owner: PartId,
    /// Its place among the results of each item of its owner.
    pub slot: u32,
    pub ty: Type,
    /// The formula of an input is its default.
    pub formula: Option<NodeId>,
    /// How many [`Node::Local`]s the formula and domain use, a function's arguments first.
    pub locals: u32,
    pub when: Option<DefId>,
    /// Whether it is part of a default that rolls, and so is computed outside what-ifs and loops.
    pub rolls: bool,
    pub details: Option<Box<DefinitionDetails>>,
}

/// What a plain formula lacks, kept apart so that a large ruleset stays small.
/// A [`Definition`] gives these fields as its own.
#[derive(Clone, Debug, Default)]
pub struct DefinitionDetails {
    pub doc: Option<Arc<str>>,
    pub parameters: Vec<(Name, Type)>,
    pub domain: Domain,
    /// The house rule that declares it.
    pub declared_by: Option<usize>,
    /// The house rule that wrote `formula`.
    pub written_by: Option<usize>,
    /// The `##` lines above that house rule's `change`.
    pub change_doc: Option<Arc<str>>,
    /// What `previous` means in `formula`.
    pub previous: Option<DefId>,
    /// Formulas that house rules have replaced with this one, and who wrote them.
    pub replaced: Vec<(Span, Option<usize>)>,
    /// These apply in turn, whether the value was given or worked out.
    pub item_changes: Vec<ItemChange>,
}

/// A house rule's change to one item, as in `change lines["Hull"].mass = …`.
#[derive(Clone, Debug)]
pub struct ItemChange {
    /// The local that holds the value so far.
    pub previous: u32,
    pub formula: NodeId,
    /// This gives `formula` for the item that is meant, and `previous` for any other.
    pub result: NodeId,
    /// Whether it begins again from the book's formula, so that the definition's steps don't count.
    pub restarts: bool,
    pub rule: usize,
    pub doc: Option<Arc<str>>,
}

impl std::ops::Deref for Definition {
    type Target = DefinitionDetails;
    #[inline]
    fn deref(&self) -> &DefinitionDetails {
        static NONE: DefinitionDetails = DefinitionDetails {
            doc: None,
            parameters: Vec::new(),
            domain: Domain::Any,
            declared_by: None,
            written_by: None,
            change_doc: None,
            previous: None,
            replaced: Vec::new(),
            item_changes: Vec::new(),
        };
        self.details.as_deref().unwrap_or(&NONE)
    }
}

impl Definition {
    pub fn details_mut(&mut self) -> &mut DefinitionDetails {
        self.details.get_or_insert_default()
    }

    /// Lists every formula that working it out may run, but for its `when`.
    pub fn formulas(&self) -> impl Iterator<Item = NodeId> {
        let changes = self.item_changes.iter().map(|change| change.result);
        self.formula
            .into_iter()
            .chain(changes)
            .chain(self.domain.nodes())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Input,
    Formula,
    Function,
    /// A table's cell that holds a formula, or that a house rule changes.
    Cell,
    /// A stage in working out another definition: what `previous` reads, a roll, a loop's pass.
    Step,
    /// The `when` of a value or a check.
    Condition,
    /// A line of the sheet, which shows an input without making it required.
    Line,
    /// Whether an item and all that it holds break no rule. The vehicle's is `legal`.
    Verdict,
    /// Anything else that has no name of its own: a message, the summary, a question.
    #[default]
    Helper,
}

/// What a value must be, beyond its type.
#[derive(Clone, Debug, Default)]
pub enum Domain {
    #[default]
    Any,
    Bounds(Vec<(Comparison, NodeId)>),
    /// A row of this section.
    Section(NodeId),
    /// An element of `list`, picked by its place in `names`.
    Link {
        list: NodeId,
        names: NodeId,
    },
}

#[derive(Debug, Default)]
pub struct Part {
    pub name: EcoString,
    pub span: Span,
    pub doc: Option<Arc<str>>,
    /// The part whose names its formulas can also read. Only the vehicle has none.
    pub enclosing: Option<PartId>,
    /// Inputs and formulas, in the order declared.
    pub values: IndexMap<EcoString, DefId, FxBuildHasher>,
    pub functions: IndexMap<EcoString, DefId, FxBuildHasher>,
    pub checks: Vec<Check>,
    /// The sheet's lines, by section title.
    pub sheet: IndexMap<EcoString, Vec<SheetLine>>,
    pub slots: u32,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub kind: FindingKind,
    pub name: EcoString,
    pub span: Span,
    pub condition: DefId,
    pub message: DefId,
}

#[derive(Debug)]
pub struct SheetLine {
    pub label: String,
    pub value: DefId,
    pub limit: Option<DefId>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct HouseRule {
    pub name: EcoString,
    pub title: Option<EcoString>,
    #[serde(skip)]
    pub span: Span,
    #[serde(skip)]
    pub layer: Layer,
}

impl Graph {
    pub fn span(&self, node: NodeId) -> Span {
        self.spans[node.index()]
    }

    pub fn type_of(&self, node: NodeId) -> &Type {
        self.types.get(node.index())
    }

    pub fn unit(&self, name: &str) -> Option<&Unit> {
        self.units.get(name).or_else(|| STANDARD.get(name))
    }

    /// Lists a part's inputs, in the order declared.
    pub fn inputs(&self, part: PartId) -> impl Iterator<Item = DefId> + Clone {
        let values = self[part].values.values().copied();
        values.filter(|&def| self[def].role == Role::Input)
    }

    /// Lists a part, and then each that encloses it, out to the vehicle.
    pub fn outward(&self, part: PartId) -> impl Iterator<Item = PartId> + Clone {
        std::iter::successors(Some(part), |&part| self[part].enclosing)
    }

    /// Finds the definition with the author's formula: the last step of a roll or loop, or `def`.
    pub fn written(&self, def: DefId) -> DefId {
        match self[def].formula.map(|node| &self[node]) {
            Some(&Node::Settle { pass, .. }) => pass,
            Some(&Node::Read(step)) if self[step].rolls && self[def].role == Role::Input => step,
            _ => def,
        }
    }

    /// Lists the steps that make up a definition's formula, from first to last.
    pub fn steps(&self, def: DefId) -> Vec<DefId> {
        let mut steps: Vec<DefId> =
            std::iter::successors(Some(self.written(def)), |&step| self[step].previous).collect();
        steps.reverse();
        steps
    }

    pub fn has_dice(&self) -> bool {
        self.definitions.iter().any(|def| def.rolls)
    }

    /// Says whether an input's default rolls dice.
    pub fn is_rolled(&self, input: DefId) -> bool {
        self[self.written(input)].rolls
    }

    /// Finds where an input's condition asks whether it is given, which makes the input optional.
    pub fn asks_if_given(&self, input: DefId) -> Option<NodeId> {
        let mut nodes = self.nodes_of(self[self[input].when?].formula);
        nodes.find(|&node| match self[node] {
            Node::Operation(Operation::Given(asked), _) => asked == input,
            _ => false,
        })
    }

    /// Lists every node of these formulas, each before its operands, and the last operand first.
    pub fn nodes_of(
        &self,
        formulas: impl IntoIterator<Item = NodeId>,
    ) -> impl Iterator<Item = NodeId> {
        let mut open = Vec::from_iter(formulas);
        std::iter::from_fn(move || {
            let node = open.pop()?;
            self[node].operands(|operand, _| open.push(operand));
            Some(node)
        })
    }

    /// Finds the value that a definition passes on, if its formula is only a name.
    pub fn named_by(&self, def: DefId) -> Option<DefId> {
        match self[self[def].formula?] {
            Node::Read(named) => Some(named),
            _ => None,
        }
    }
}

impl Part {
    pub fn value(&self, name: &str) -> Option<DefId> {
        self.values.get(name).copied()
    }

    /// Lists its errors and violations, which are the checks that can make a vehicle illegal.
    pub fn binding_checks(&self) -> impl Iterator<Item = &Check> {
        let checks = self.checks.iter();
        checks.filter(|check| check.kind <= FindingKind::Violation)
    }
}

impl Domain {
    pub fn nodes(&self) -> Vec<NodeId> {
        match self {
            Domain::Any => Vec::new(),
            Domain::Bounds(bounds) => bounds.iter().map(|(_, bound)| *bound).collect(),
            Domain::Section(section) => vec![*section],
            Domain::Link { list, names } => vec![*list, *names],
        }
    }
}
