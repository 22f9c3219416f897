//! Searches for the best legal designs, and saves them.

use super::{Destination, SearchResults, Session, Status, VehicleRequest};
use crate::analysis::search::{Search, SearchRequest};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};

/// A search as it is typed. Each field is described by the flag of its name.
#[derive(Default)]
pub struct SearchQuery {
    pub vehicle: VehicleRequest,
    pub vary: Vec<String>,
    pub add: Vec<String>,
    pub most: Vec<usize>,
    pub conditions: Vec<String>,
    pub maximize: Vec<String>,
    pub minimize: Vec<String>,
    pub top: Option<usize>,
    pub sample: Option<u64>,
    /// How many times the usual effort to give a local search. With none, the search is not local.
    pub improve: Option<u32>,
    pub save: Option<Destination>,
}

impl Session {
    /// Gives a search that is ready to run, and the warnings about the rules and the vehicle.
    pub fn search(&mut self, query: &SearchQuery) -> Outcome<(Search, Vec<Diagnostic>)> {
        let mut loaded = self.load_to_save(&query.vehicle, query.save.as_ref())?;
        let request = SearchRequest {
            vary: self.workspace.arguments("--vary", &query.vary),
            conditions: self.workspace.arguments("--where", &query.conditions),
            maximize: self.workspace.arguments("--maximize", &query.maximize),
            minimize: self.workspace.arguments("--minimize", &query.minimize),
            add: self.workspace.arguments("--add", &query.add),
            most: query.most.clone(),
            top: query.top,
            improve: query.improve,
            sample: query.sample,
        };
        for varied in &request.vary {
            let name = varied.text.split('=').next().unwrap_or_default();
            loaded.vehicle.overrule(name, "--vary", varied.span);
        }
        if loaded.selection.has_designs() {
            let variants = request.listed_values();
            self.workspace
                .carry_with(&mut loaded.vehicle, &loaded.selection, &variants);
        }
        let search = Search::new(&loaded.selection, &loaded.vehicle, &request)?;
        let warnings = [search.warnings(), &loaded.vehicle.warnings].concat();
        Ok((search, warnings))
    }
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
