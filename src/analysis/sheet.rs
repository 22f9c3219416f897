//! The sheet, as plain data that any format can lay out.

use crate::engine::build::{Build, Finding};
use crate::engine::eval::Place;
use crate::engine::legality::Legality;
use crate::engine::vehicle::Vehicle;
use crate::language::graph::{DefId, HouseRule, ItemId, Measure, Role, Type, Value};
use crate::language::quantity::arithmetic::Operator;
use crate::language::quantity::digits;
use crate::language::source::words::label;
use crate::project::About;
use indexmap::IndexMap;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Sheet {
    pub title: String,
    pub ruleset: About,
    pub house_rules: Vec<HouseRule>,
    pub summary: Option<String>,
    pub sections: Vec<SheetSection>,
    pub findings: Vec<Finding>,
    /// Why some figures are shown as `?`.
    pub errors: Vec<String>,
    pub legal: bool,
    /// It is not legal, but only because some rule can't be checked yet.
    pub unfinished: bool,
    pub verdict: String,
    #[serde(skip)]
    pub legality: Legality,
}

#[derive(Clone, Debug, Serialize)]
pub struct SheetSection {
    pub title: String,
    pub lines: Vec<Line>,
    /// Its one line is a long text that is called as it is, and so needs no label.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_paragraph: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Line {
    Figure(Figure),
    Items(ItemTable),
}

#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub label: String,
    /// What to ask `explain` about.
    pub path: String,
    /// The value with its unit, as in `1,540 kg`.
    pub shown: String,
    pub number: Option<f64>,
    /// How many bytes at the end of `shown` follow the digits.
    pub unit_len: usize,
    pub budget: Option<Budget>,
    /// How many boxes to draw beside it, for ticking off on paper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boxes: Option<u32>,
    pub place: Place,
    /// The value before any rounding, and its unit if it is a number.
    #[serde(skip)]
    pub value: Value,
    #[serde(skip)]
    pub measure: Measure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Budget {
    pub limit: String,
    /// What is left or, if `over`, by how much the limit is passed.
    pub left: String,
    pub over: bool,
    /// The part of the limit that is used.
    pub share: f64,
    /// The limit and what is left of it, before any rounding. What is left is negative if `over`.
    #[serde(skip)]
    pub amounts: [f64; 2],
    /// Where the limit comes from.
    #[serde(skip)]
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
pub struct ItemTable {
    pub label: String,
    pub columns: Vec<String>,
    pub rows: Vec<ItemRow>,
    /// There is one for each column, or none at all. The first starts with the word `Total`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub totals: Vec<Option<Total>>,
    /// Where the list comes from.
    #[serde(skip)]
    pub place: Place,
}

/// The sum of a column. It has no number if a figure above it can't be worked out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Total {
    pub shown: String,
    pub number: Option<f64>,
    pub unit_len: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct ItemRow {
    pub name: String,
    #[serde(skip)]
    pub item: ItemId,
    /// There is one for each column, which is `None` where the value does not apply to this item.
    pub cells: Vec<Option<Figure>>,
    /// The lists of items that this one holds.
    pub inner: Vec<ItemTable>,
}

impl std::fmt::Display for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "of {}, {} {}",
            self.limit,
            self.left,
            if self.over { "OVER" } else { "left" }
        )
    }
}

impl Line {
    pub fn label(&self) -> &str {
        match self {
            Line::Figure(figure) => &figure.label,
            Line::Items(table) => &table.label,
        }
    }

    pub fn figure(&self) -> Option<&Figure> {
        if let Line::Figure(figure) = self {
            Some(figure)
        } else {
            None
        }
    }
}

impl Sheet {
    /// Every figure, those of items included.
    pub fn figures(&self) -> Vec<&Figure> {
        let (mut figures, mut tables) = (Vec::new(), Vec::new());
        for line in self.sections.iter().flat_map(|section| &section.lines) {
            match line {
                Line::Figure(figure) => figures.push(figure),
                Line::Items(table) => tables.push(table),
            }
        }
        while let Some(table) = tables.pop() {
            figures.extend(table.rows.iter().flat_map(|row| row.cells.iter().flatten()));
            tables.extend(table.rows.iter().flat_map(|row| &row.inner));
        }
        figures
    }
}

const LONG_TEXT: usize = 60;

/// A label, a value and perhaps its limit.
type Wanted = (String, DefId, Option<DefId>);

impl Build<'_> {
    pub fn summary(&mut self) -> Option<String> {
        let text = self.value(
            ItemId::VEHICLE,
            self.graph.summary.filter(|_| self.is_readable)?,
        );
        (!text.is_failure()).then(|| self.evaluator.name(text).to_owned())
    }

    pub fn sheet(&mut self, about: &About) -> Sheet {
        let sections = self
            .layout(ItemId::VEHICLE)
            .into_iter()
            .map(|(title, wanted)| self.section(title, &wanted));
        Sheet {
            sections: sections
                .filter(|section| !section.lines.is_empty())
                .collect(),
            title: self
                .title
                .clone()
                .unwrap_or_else(|| Vehicle::UNTITLED.to_owned()),
            ruleset: about.clone(),
            house_rules: self.graph.house_rules.clone(),
            summary: self.summary(),
            findings: self.findings.clone(),
            errors: self
                .problems
                .iter()
                .filter(|problem| problem.is_error())
                .map(|problem| problem.message.clone())
                .collect(),
            legal: self.is_legal,
            unfinished: self.legality() == Legality::Unfinished,
            verdict: self.verdict().to_owned(),
            legality: self.legality(),
        }
    }

    pub fn verdict(&self) -> &'static str {
        match self.legality() {
            Legality::LegalWithFailures => {
                "No rule is broken, but some figures can't be worked out."
            }
            Legality::Waived => "Legal, by the GM's waiver.",
            Legality::Legal => "Legal.",
            Legality::Nonsense => "Not legal: the design makes no sense as written.",
            Legality::Broken => "Not legal.",
            Legality::Unfinished => "Not legal: it can't be fully checked.",
        }
    }

    /// Among tables of items, an empty one is left out.
    fn section(&mut self, title: String, wanted: &[Wanted]) -> SheetSection {
        let mut lines: Vec<Line> = wanted
            .iter()
            .filter_map(|wanted| self.line(ItemId::VEHICLE, wanted))
            .collect();
        if lines.iter().any(|line| line.figure().is_none()) {
            let mut is_empty = |place: Place| {
                matches!(
                    (
                        self.graph[place.def].ty.element(),
                        self.evaluator.value(place)
                    ),
                    (Type::Item(_), Value::List { len: 0, .. })
                )
            };
            lines.retain(|line| line.figure().is_none_or(|figure| !is_empty(figure.place)));
        }
        let is_paragraph = matches!(&lines[..], [Line::Figure(only)]
            if matches!(only.value, Value::Text(_)) && only.label == title && only.shown.len() > LONG_TEXT);
        SheetSection {
            title,
            lines,
            is_paragraph,
        }
    }

    /// The values that an item's row of a sheet shows.
    pub fn figures_of(&mut self, item: ItemId) -> Vec<Place> {
        let wanted: Vec<Wanted> = self
            .layout(item)
            .into_iter()
            .flat_map(|(_, wanted)| wanted)
            .collect();
        wanted
            .iter()
            .filter_map(|wanted| Some(self.line(item, wanted)?.figure()?.place))
            .collect()
    }

    /// A part's own sheet or, if it has none, all its values.
    fn layout(&self, item: ItemId) -> Vec<(String, Vec<Wanted>)> {
        let part = &self.graph[self.evaluator.store[item].part];
        if part.sheet.is_empty() {
            return vec![(
                "Values".to_owned(),
                part.values
                    .iter()
                    .map(|(name, &def)| (label(name), def, None))
                    .collect(),
            )];
        }
        let wanted = |lines: &[crate::language::graph::SheetLine]| {
            lines
                .iter()
                .map(|line| (line.label.clone(), line.value, line.limit))
                .collect()
        };
        part.sheet
            .iter()
            .map(|(title, lines)| (title.to_string(), wanted(lines)))
            .collect()
    }

    fn line(&mut self, item: ItemId, (label, def, limit): &Wanted) -> Option<Line> {
        let value = self.applicable(Place::new(item, *def))?;
        let place = self.shown_place(item, *def);
        // The vehicle's sheet may list any items.
        // An item lists only its own, or a link could lead round for ever.
        let store = &self.evaluator.store;
        let items: Vec<ItemId> = match value {
            Value::List { .. } if item == ItemId::VEHICLE => store
                .elements(&value)
                .iter()
                .filter_map(|e| e.as_item())
                .collect(),
            _ if place.item == item => store.held_by(place, &value).collect(),
            _ => Vec::new(),
        };
        if !items.is_empty() && !self.evaluator.is_spent() {
            return Some(Line::Items(self.item_table(label.clone(), place, &items)));
        }
        let ty = &self.graph[*def].ty;
        if item != ItemId::VEHICLE && matches!(value, Value::List { len: 0, .. }) {
            return None;
        }
        let number = value.as_number();
        let limit = limit.and_then(|limit| {
            let amount = self.applicable(Place::new(item, limit))?.as_number()?;
            Some((amount, self.shown_place(item, limit)))
        });
        let measure = ty.measure().cloned().unwrap_or_default();
        let (shown, budget) = match number.zip(limit) {
            Some((used, limit)) => {
                let (shown, budget) = budget(used, limit, &measure);
                (shown, Some(budget))
            }
            None => (self.evaluator.show(value, ty), None),
        };
        Some(Line::Figure(Figure {
            label: label.clone(),
            path: self.evaluator.path(place),
            shown,
            number: number.map(digits::clean),
            unit_len: number.map_or(0, |x| measure.pieces(x).2.len()),
            budget,
            boxes: number.and_then(|x| measure.boxes(x)),
            place,
            value,
            measure,
        }))
    }

    /// A line that only names a value stands for that value.
    fn shown_place(&self, item: ItemId, def: DefId) -> Place {
        match self.graph.named_by(def) {
            Some(named) if self.graph[def].role == Role::Line => {
                self.evaluator.nearest(item, named)
            }
            _ => Place::new(item, def),
        }
    }

    fn item_table(&mut self, label: String, place: Place, items: &[ItemId]) -> ItemTable {
        let layout: IndexMap<String, Wanted> = self
            .layout(items[0])
            .into_iter()
            .flat_map(|(_, wanted)| wanted)
            .map(|wanted| (wanted.0.clone(), wanted))
            .collect();
        let mut rows = Vec::new();
        for &item in items {
            let name = self
                .evaluator
                .item_name(item)
                .unwrap_or_else(|| self.evaluator.item_path(item));
            let mut row = ItemRow {
                name,
                item,
                cells: Vec::new(),
                inner: Vec::new(),
            };
            for wanted in layout.values() {
                let (cell, inner) = match self.line(item, wanted) {
                    Some(Line::Figure(figure)) => (Some(figure), None),
                    Some(Line::Items(table)) => (None, Some(table)),
                    None => (None, None),
                };
                row.cells.push(cell);
                row.inner.extend(inner);
            }
            rows.push(row);
        }
        let is_used: Vec<bool> = (0..layout.len())
            .map(|column| rows.iter().any(|row| row.cells[column].is_some()))
            .collect();
        for row in &mut rows {
            let mut used = is_used.iter();
            row.cells.retain(|_| used.next() == Some(&true));
        }
        let mut totals: Vec<_> = (0..rows[0].cells.len())
            .map(|column| total(&rows, column))
            .collect();
        if totals.iter().all(Option::is_none) {
            totals.clear();
        }
        if let Some(first) = totals.first_mut() {
            let first = first.get_or_insert_default();
            first.shown = format!("Total {}", first.shown).trim_end().to_owned();
        }
        let columns = layout
            .into_keys()
            .zip(is_used)
            .filter(|(_, used)| *used)
            .map(|(label, _)| label)
            .collect();
        ItemTable {
            label,
            columns,
            rows,
            totals,
            place,
        }
    }
}

fn total(rows: &[ItemRow], column: usize) -> Option<Total> {
    let mut figures = rows.iter().filter_map(|row| row.cells[column].as_ref());
    let measure = &figures.clone().next()?.measure;
    measure.style.as_ref().filter(|style| style.total)?;
    let add = |sum, figure: &Figure| Some(Operator::Add.apply(sum, figure.value.as_number()?));
    let sum = figures.try_fold(0.0, add).filter(|sum| sum.is_finite());
    Some(Total {
        shown: sum.map_or("?".to_owned(), |sum| measure.show(sum)),
        number: sum.map(digits::clean),
        unit_len: sum.map_or(0, |sum| measure.pieces(sum).2.len()),
    })
}

/// Shows what is used, and its budget, in enough digits to see which of the two is greater.
fn budget(used: f64, (limit, place): (f64, Place), measure: &Measure) -> (String, Budget) {
    let places = Measure::places_apart(&[(used, measure), (limit, measure)]);
    let left = Operator::Subtract.apply(limit, used);
    let share = if limit > 0.0 {
        used / limit
    } else {
        f64::from(u8::from(left < 0.0))
    };
    let budget = Budget {
        limit: measure.show_to(limit, places),
        left: measure.show_size(left.abs()),
        over: left < 0.0,
        share: share.clamp(0.0, 1e6),
        amounts: [limit, left],
        place,
    };
    (measure.show_to(used, places), budget)
}
