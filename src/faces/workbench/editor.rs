//! Help for the page's editor, from the same jobs as the language server's.
//! Every position here is counted in UTF-16, as a browser counts.

use super::watch::Buffers;
use super::{RouteResult, Workbench};
use crate::jobs::{Analysis, Flags, InputFile, OpenFile};
use crate::language::diagnostic::{Outcome, PlacedProblem};
use crate::language::source::Span;
use crate::language::source::paths::slashed;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::ops::Range;
use std::path::PathBuf;

/// The page narrows these down as more letters are typed.
const MOST_OFFERS: usize = 3_000;

#[derive(Deserialize)]
pub struct CheckBody {
    file: PathBuf,
    #[serde(default)]
    buffers: Buffers,
}

/// The file in the editor.
#[derive(Deserialize)]
pub struct EditorBody {
    pub(super) file: PathBuf,
    pub(super) text: String,
    /// The place of the cursor or the pointer.
    #[serde(default)]
    at: usize,
    #[serde(default)]
    pub(super) buffers: Buffers,
}

impl EditorBody {
    pub(super) fn offset(&self) -> usize {
        let mut units = 0;
        let mut letters = self.text.char_indices();
        let found = letters.find(|(_, letter)| {
            units += letter.len_utf16();
            units > self.at
        });
        found.map_or(self.text.len(), |(offset, _)| offset)
    }
}

pub fn utf16_range(text: &str, bytes: Range<usize>) -> [usize; 2] {
    [bytes.start, bytes.end].map(|at| text[..text.floor_char_boundary(at)].encode_utf16().count())
}

impl Workbench {
    pub(super) fn check(&self, CheckBody { file, buffers }: CheckBody) -> RouteResult<Json> {
        let (problems, _) = self.run(&buffers, |session| {
            let report = session.check(&slashed(&file), &Flags::default());
            Outcome::Ok(PlacedProblem::all(report.diagnostics, session.sources()))
        });
        Ok(json!({ "problems": problems? }))
    }

    pub(super) fn complete(&self, request: EditorBody) -> RouteResult<Json> {
        self.about_name(request, |analysis, open, offset| {
            let (span, mut offers) = analysis.complete(open, offset)?;
            offers.truncate(MOST_OFFERS);
            Some((span, offers))
        })
    }

    pub(super) fn hover(&self, request: EditorBody) -> RouteResult<Json> {
        self.about_name(request, |analysis, open, offset| {
            analysis.describe(open, offset)
        })
    }

    fn about_name<T: Serialize>(
        &self,
        mut request: EditorBody,
        ask: impl FnOnce(&mut Analysis, &OpenFile, usize) -> Option<(Span, T)>,
    ) -> RouteResult<Json> {
        request
            .buffers
            .insert(slashed(&request.file), request.text.clone());
        let (found, _) = self.run(&request.buffers, |session| {
            let (open, offset) = (session.analysis().open(&request.file), request.offset());
            // A built-in file is read as it is, whatever text the page has sent.
            let open = open.filter(|open| session.sources().get(open.file).text == request.text);
            Outcome::Ok(open.and_then(|open| ask(&mut session.analysis(), &open, offset)))
        });
        let (span, found) = found?.unzip();
        let range = span.map(|span| utf16_range(&request.text, span.range()));
        Ok(json!({ "range": range, "found": found }))
    }

    pub(super) fn format(&self, request: EditorBody) -> RouteResult<Json> {
        let input = InputFile {
            name: slashed(&request.file),
            path: request.file,
            bytes: request.text.into_bytes(),
        };
        let formatted = self.run_once(&Buffers::new(), |session| session.format(&input))?;
        Ok(json!({ "text": formatted.text }))
    }
}
