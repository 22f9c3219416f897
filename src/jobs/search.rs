//! Searches for the best legal designs, and saves them.

use super::save::{is_one_file, numbered_file};
use super::{Files, SearchResults, Session, Status, VehicleRequest, unwritable};
use crate::analysis::search::{Search, SearchRequest};
use crate::engine::vehicle::{Data, Entry, Vehicle};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::syntax::{self, tree::Name};
use std::io;
use std::path::PathBuf;

/// A search as it is typed. Each field is described by the flag of its name.
#[derive(Default)]
pub struct SearchQuery {
    pub vehicle: VehicleRequest,
    pub vary: Vec<String>,
    pub conditions: Vec<String>,
    pub maximize: Vec<String>,
    pub minimize: Vec<String>,
    pub top: Option<usize>,
    pub sample: Option<u64>,
    /// A folder or one .toml file for the winners, and the word that starts each name in a folder.
    pub save: Option<(PathBuf, String)>,
}

impl Session {
    /// Gives a search that is ready to run, and the warnings about the rules and the vehicle.
    pub fn search(&mut self, query: &SearchQuery) -> Outcome<(Search, Vec<Diagnostic>)> {
        let mut loaded = self.load(&query.vehicle)?;
        if let Some((path, stem)) = &query.save {
            // A file that is in the way is found now, and not after a long search.
            let first = numbered_file(path, stem, 1);
            if self.files().is_file(&first) || self.files().is_folder(&first) {
                return Err(unwritable(&first, &io::ErrorKind::AlreadyExists.into()).into());
            }
            loaded.vehicle = self
                .workspace
                .rehomed(&loaded, self.save_folder(path, "the table")?)?;
        }
        let request = SearchRequest {
            vary: self.workspace.arguments("--vary", &query.vary),
            conditions: self.workspace.arguments("--where", &query.conditions),
            maximize: self.workspace.arguments("--maximize", &query.maximize),
            minimize: self.workspace.arguments("--minimize", &query.minimize),
            top: query.top,
            sample: query.sample,
        };
        for varied in &request.vary {
            let name = varied.text.split('=').next().unwrap_or_default();
            loaded.vehicle.overrule(name, "--vary", varied.span);
        }
        if loaded.selection.has_designs() {
            let variants = variants(&loaded.vehicle, &request.vary);
            self.workspace
                .carry_with(&mut loaded.vehicle, &loaded.selection, &variants);
        }
        let search = Search::new(&loaded.selection, &loaded.vehicle, &request)?;
        let warnings = [search.warnings(), &loaded.vehicle.warnings].concat();
        Ok((search, warnings))
    }

    /// Gives the number of vehicles that it has saved.
    pub fn save_winners(
        &self,
        query: &SearchQuery,
        results: &SearchResults,
    ) -> Result<usize, Diagnostic> {
        let Some((path, stem)) = &query.save else {
            return Ok(0);
        };
        let most = if is_one_file(path) { 1 } else { usize::MAX };
        let count = results.best.len().min(most);
        for (winner, rank) in results.best[..count].iter().zip(1..) {
            self.save_vehicle(&numbered_file(path, stem, rank), &winner.vehicle)?;
        }
        Ok(count)
    }
}

/// Gives the vehicle with each value that a `--vary` lists, in case that names a design.
fn variants(vehicle: &Vehicle, vary: &[Name]) -> Vec<Vehicle> {
    let mut all = Vec::new();
    for varied in vary {
        let Some((name, values)) = varied.text.split_once('=') else {
            continue;
        };
        let Ok(target) = syntax::formula(name, varied.span) else {
            continue;
        };
        for value in values.split(',') {
            let (mut variant, text) = (vehicle.clone(), value.trim().trim_matches('"').to_owned());
            if variant
                .put_at(&target, Entry::new(varied.span, Data::Text(text)))
                .is_ok()
            {
                all.push(variant);
            }
        }
    }
    all
}

impl SearchResults {
    /// Gives the warnings that every winner has, such as of an input that applies to none of them.
    /// Those that are `known` from the start of the search are left out.
    pub fn shared_warnings(&self, known: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut lists = self
            .best
            .iter()
            .filter_map(|winner| winner.built.get("warnings")?.as_array());
        let mut shared = lists.next().cloned().unwrap_or_default();
        for list in lists {
            shared.retain(|warning| list.contains(warning));
        }
        let restated = |warning: &serde_json::Value| {
            let codes = [Code::UnusedInput, Code::UnusedDefault, Code::BadWaiver];
            let code = codes
                .into_iter()
                .find(|code| warning["code"] == code.name())?;
            let (message, help) = (warning["message"].as_str()?, warning["help"].as_str()?);
            let is_new = known.iter().all(|known| known.message != message);
            is_new.then(|| Diagnostic::error(code, message).softened().help(help))
        };
        shared.iter().filter_map(restated).collect()
    }

    pub fn status(&self) -> Status {
        match self.best[..] {
            [] if self.failure.is_some() && self.tally.failed == self.tally.tried => Status::Failed,
            [] => Status::Illegal,
            _ => Status::Fine,
        }
    }
}
