//! Keeps a rolled result, so that it stays as it is under any other seed.

use super::{InputEdit, PathKey, Session, VehicleRequest};
use crate::formats::document::{EditError, VehicleDocument};
use crate::language::diagnostic::Outcome;
use itertools::Itertools;
use serde_json::Value as Json;
use std::path::Path;

/// Each kept result costs a build when another is let go.
const MOST_KEPT: usize = 200;

impl Session {
    /// Gives the edits that write out a result, with every roll that it rests on.
    pub(super) fn keeping(
        &mut self,
        request: &VehicleRequest,
        path: &[PathKey],
    ) -> Outcome<Vec<InputEdit>> {
        self.build(request, |built| {
            let (form, _) = built.form();
            let fields = form.all_fields();
            let kept = fields.iter().find(|field| field.path == path);
            let Some(place) = kept.and_then(|field| field.place) else {
                return Vec::new();
            };
            let behind = built.build.inputs_behind(place);
            let rolls = fields.iter().filter(|field| {
                field.rolled
                    && field.given.is_none()
                    && field.place.is_some_and(|it| behind.contains(&it))
            });
            let mut edits: Vec<InputEdit> = Vec::new();
            // A list that the rules supply must be written out whole, with the rolls inside it.
            for field in fields.iter().filter(|field| !field.keep.is_null()) {
                if rolls.clone().any(|roll| roll.path.starts_with(&field.path))
                    && !edits.iter().any(|edit| field.path.starts_with(&edit.path))
                {
                    let (path, value) = (field.path.clone(), field.keep.clone());
                    edits.push(InputEdit { path, value });
                }
            }
            edits
        })
    }

    /// Leaves a result to the dice again, with every kept one that rests on it.
    pub(super) fn release(
        &mut self,
        file: &Path,
        document: &mut VehicleDocument,
        path: &[PathKey],
    ) -> Result<(), EditError> {
        let removal = |path: &[PathKey]| InputEdit {
            path: path.to_vec(),
            value: Json::Null,
        };
        let text = document.text();
        let kept = self.build(&VehicleRequest::unsaved(file, &text), |built| {
            let (form, _) = built.form();
            let fields = form.all_fields().into_iter();
            let kept = fields.filter(|field| field.rolled && field.given.is_some());
            kept.map(|it| it.path.clone()).take(MOST_KEPT).collect_vec()
        })?;
        let mut others = Vec::new();
        for other in kept.into_iter().filter(|it| !path.starts_with(it)) {
            let mut unkept = VehicleDocument::parse(&text)?;
            unkept.apply(&removal(&other))?;
            let request = VehicleRequest::unsaved(file, &unkept.text());
            others.push((self.paths_behind(&request, &other)?, other));
        }
        let mut released = vec![path.to_vec()];
        while let Some(next) = others
            .iter()
            .position(|(behind, _)| behind.iter().any(|it| released.contains(it)))
        {
            released.push(others.remove(next).1);
        }
        let is_inside = |path: &[PathKey], other: &Vec<_>| path != other && path.starts_with(other);
        let outermost = released
            .iter()
            .filter(|it| !released.iter().any(|other| is_inside(it, other)));
        document.apply_all(&outermost.map(|path| removal(path)).collect_vec())
    }

    fn paths_behind(
        &mut self,
        request: &VehicleRequest,
        path: &[PathKey],
    ) -> Outcome<Vec<Vec<PathKey>>> {
        self.build(request, |built| {
            let (form, _) = built.form();
            let mut fields = form.all_fields();
            let own = fields.iter().find(|field| field.path == path);
            let behind = own.and_then(|field| Some(built.build.inputs_behind(field.place?)));
            let behind = behind.unwrap_or_default();
            fields.retain(|field| field.place.is_some_and(|place| behind.contains(&place)));
            fields.iter().map(|field| field.path.clone()).collect()
        })
    }
}
