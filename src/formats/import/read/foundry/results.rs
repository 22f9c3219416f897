//! Reads what each result of a roll table says, and what it points at.

use super::{by_id, enrichers};
use crate::formats::import::raw::{LinkKind, RawLink};
use crate::formats::import::read::html_text::text_of;
use crate::formats::import::read::pointers;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Default)]
pub struct TableResult {
    /// The cells, by their headings.
    pub cells: IndexMap<String, String>,
    pub links: Vec<RawLink>,
    /// Whether its text had a link or a roll in Foundry's own markup.
    pub is_reworded: bool,
}

impl TableResult {
    pub fn name(&self) -> &str {
        self.cells.first().map_or("", |(_, name)| name)
    }
}

pub fn read(all: &[Value]) -> Vec<TableResult> {
    let exported: Option<Vec<TableResult>> = all.iter().map(exported).collect();
    let mut results = exported.unwrap_or_else(|| all.iter().map(worded).collect());
    for (result, json) in results.iter_mut().zip(all) {
        let Some(uuid) = document(json) else { continue };
        let name = field(json, "name").or(field(json, "text")).unwrap_or("");
        let is_table = uuid.split('.').contains(&"RollTable");
        // Before version 13, a result did not say what kind of document a pack holds.
        let is_of_unknown_kind = json["documentUuid"].is_null() && uuid.matches('.').count() > 1;
        let by_title = (is_table || is_of_unknown_kind).then(|| pointers::by_title(name));
        result.links = vec![RawLink {
            column: 1,
            label: result.name().to_owned(),
            addresses: chain!([by_id(&uuid)], by_title).collect(),
            kind: if is_table {
                LinkKind::Roll
            } else {
                LinkKind::Document
            },
        }];
        if !result
            .cells
            .keys()
            .any(|heading| heading.starts_with("Link"))
        {
            result.cells.insert("Link".to_owned(), uuid);
        }
    }
    results
}

fn field<'j>(result: &'j Value, name: &str) -> Option<&'j str> {
    Some(result[name].as_str()?.trim()).filter(|text| !text.is_empty())
}

/// Finds the document that a result stands for. One that was made text again keeps its old id.
fn document(result: &Value) -> Option<String> {
    if result["type"] == "text" || result["type"] == 0 {
        return None;
    }
    field(result, "documentUuid")
        .map(str::to_owned)
        .or_else(|| {
            let collection = field(result, "documentCollection").or(field(result, "collection"))?;
            let id = field(result, "documentId").or(field(result, "resultId"))?;
            Some(format!("{collection}.{id}"))
        })
}

/// Reads the columns that `export` stores in a result. They hold only while its text is unedited.
fn exported(result: &Value) -> Option<TableResult> {
    let own = &result["flags"]["wainwright"];
    let is_unedited = [&result["text"], &result["description"]].contains(&&own["text"])
        && (field(result, "name").is_none() || document(result).is_some());
    let cells = IndexMap::deserialize(&own["cells"])
        .ok()
        .filter(|_| is_unedited)?;
    Some(TableResult {
        cells,
        ..TableResult::default()
    })
}

fn worded(json: &Value) -> TableResult {
    let html = ["text", "description"].map(|name| field(json, name).map(text_of));
    let mut result = TableResult::default();
    let mut texts = IndexSet::new();
    for written in chain!(
        field(json, "name").map(str::to_owned),
        html.into_iter().flatten()
    ) {
        let (text, mut links) = enrichers::resolve(&written);
        // A link in the description of a named result only says more about it.
        for link in links
            .iter_mut()
            .filter(|link| !texts.is_empty() && link.kind == LinkKind::Alone)
        {
            link.kind = LinkKind::Mention;
        }
        result.is_reworded |= text != written;
        result.links.extend(links);
        texts.extend(Some(text).filter(|text| !text.is_empty()));
    }
    result.cells.insert(
        "Result".to_owned(),
        texts.first().cloned().unwrap_or_default(),
    );
    if texts.len() > 1 {
        result
            .cells
            .insert("Description".to_owned(), texts.iter().skip(1).join(" "));
    }
    result
}
