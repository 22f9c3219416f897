//! Makes a form's edits to a vehicle's text.

use super::{InputEdit, PathKey, Session, VehicleRequest};
use crate::engine::vehicle::Vehicle;
use crate::formats::document::{EditError, VehicleDocument, edits_between};
use crate::language::diagnostic::Outcome;
use crate::language::source::words::label;
use crate::project::{CompiledRuleset, drop_undeclared_inputs};
use itertools::Itertools;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum VehicleEdit {
    Input(InputEdit),
    Switch {
        rule: String,
        on: bool,
    },
    /// Follows a rule that has been renamed. Both are entries of `house_rules`.
    Rename {
        rule: String,
        renamed: String,
    },
    /// Joins a campaign, by its path from the folder. An empty path leaves it.
    Campaign {
        campaign: PathBuf,
    },
    Move {
        path: Vec<PathKey>,
        to: usize,
    },
    Duplicate {
        duplicate: Vec<PathKey>,
    },
    /// Keeps a rolled result, or leaves it to the dice again.
    Keep {
        path: Vec<PathKey>,
        keep: bool,
    },
}

pub struct EditedVehicle {
    pub text: String,
    /// The labels of the inputs and waivers that have gone with their house rule.
    pub dropped: Vec<String>,
}

impl VehicleEdit {
    /// Gives the top-level key that it changes.
    fn key(&self) -> Option<String> {
        match self {
            VehicleEdit::Input(InputEdit { path, .. }) | VehicleEdit::Move { path, .. }
                if let PathKey::Name(key) = path.first()? =>
            {
                Some(key.clone())
            }
            _ => None,
        }
    }
}

impl Session {
    /// Makes all of the edits in turn, or none.
    pub fn edit_vehicle(
        &mut self,
        file: &Path,
        text: String,
        edits: &[VehicleEdit],
    ) -> Result<EditedVehicle, EditError> {
        let mut dropped = Vec::new();
        if edits.is_empty() {
            return Ok(EditedVehicle { text, dropped });
        }
        let mut document = VehicleDocument::parse(&text)?;
        for edit in edits {
            let request = VehicleRequest::unsaved(file, &document.text());
            match edit {
                VehicleEdit::Input(edit) => document.apply(edit)?,
                VehicleEdit::Move { path, to } => document.rearrange(path, Some(*to))?,
                VehicleEdit::Duplicate { duplicate } => document.rearrange(duplicate, None)?,
                VehicleEdit::Keep { path, keep: true } => {
                    document.apply_all(&self.keeping(&request, path)?)?
                }
                VehicleEdit::Keep { path, .. } => self.release(file, &mut document, path)?,
                VehicleEdit::Rename { rule, renamed } => document.rename_rule(rule, renamed),
                VehicleEdit::Switch { rule, on } => {
                    document.set_rules(&self.switch(&request, rule, *on)?)?;
                    dropped.extend(self.drop_inputs_left_over(&request, file, &mut document)?);
                }
                VehicleEdit::Campaign { campaign } => {
                    document.set_rules(&self.joining(&request, campaign)?)?;
                    dropped.extend(self.drop_inputs_left_over(&request, file, &mut document)?);
                }
            }
        }
        let keys = edits.iter().filter_map(VehicleEdit::key).collect_vec();
        if !keys.is_empty() && text.contains("based_on") {
            let request = VehicleRequest::unsaved(file, &document.text());
            self.drop_inherited(&request, &mut document, &keys);
        }
        let text = document.text();
        Ok(EditedVehicle { text, dropped })
    }

    /// Takes out what the file says to house rules that were on `before` and are now gone, since
    /// it would not build with them.
    fn drop_inputs_left_over(
        &mut self,
        before: &VehicleRequest,
        file: &Path,
        document: &mut VehicleDocument,
    ) -> Result<Vec<String>, EditError> {
        let after = VehicleRequest::unsaved(file, &document.text());
        let (Ok((_, old)), Ok((mut loaded, new))) = (self.rules_of(before), self.rules_of(&after))
        else {
            return Ok(Vec::new());
        };
        // A rule that `without` turns off has its inputs ignored, so those can stay.
        let old = [old];
        if drop_undeclared_inputs(&mut loaded, &new, &old).is_empty() {
            return Ok(Vec::new());
        }
        let written = self.read_vehicle(&after.source)?;
        let mut rest = written.clone();
        let dropped = drop_undeclared_inputs(&mut rest, &new, &old);
        document.apply_all(&edits_between(&written.inputs, &rest.inputs))?;
        if rest.waive.len() < written.waive.len() {
            let names = rest.waive.iter().map(|name| name.text.to_string());
            document.set_names("waive", &names.collect_vec())?;
        }
        Ok(dropped.iter().map(|it| label(&it.text)).unique().collect())
    }

    fn rules_of(&mut self, request: &VehicleRequest) -> Outcome<(Vehicle, Arc<CompiledRuleset>)> {
        let (loaded, _) = self.load_leniently(request)?;
        Ok((loaded.vehicle, self.workspace.compile(&loaded.selection)?))
    }

    /// Gives the texts of vehicles that a search or a fix has made from this one.
    pub fn rewritten<'v>(
        &mut self,
        file: &Path,
        text: &str,
        vehicles: impl Iterator<Item = &'v Vehicle>,
    ) -> Result<Vec<String>, EditError> {
        let folder = file.parent().unwrap_or(file);
        let loaded = self.load(&VehicleRequest::unsaved(file, text))?;
        let old = self.workspace.as_saved(&loaded.vehicle, folder).inputs;
        let rewrite = |vehicle| {
            let mut document = VehicleDocument::parse(text)?;
            let new = self.workspace.as_saved(vehicle, folder).inputs;
            document.apply_all(&edits_between(&old, &new))?;
            Ok(document.text())
        };
        vehicles.map(rewrite).collect()
    }
}
