//! What the name at a place means, and what could be typed there. Nothing here knows the protocol.
//!
//! The checker says what every name is, but nothing of a declaration that does not parse, and
//! that is the very one in which a writer wants help. So the declaration at the cursor is read as
//! loose [`tokens`], the words around a token give its [`slot`], and the checked graph gives the
//! [`candidates`] for that slot. Completion, hover, definitions and references all rest on those.

mod candidates;
mod card;
mod choices;
mod complete;
mod meaning;
mod outline;
mod reader;
mod site;
mod slot;
#[cfg(test)]
mod tests;
mod tokens;
mod typing;
mod vehicle;

pub use card::Card;
pub use complete::{Icon, Offer, escaped};
pub use outline::{OutlineEntry, outline};
pub use vehicle::sketch;

use super::desk::{Desk, Page};
use crate::language::source::Span;
use crate::language::source::words::fold;
use crate::language::syntax::tree::{DeclarationKind, Name, Relation};
use crate::project::RuleSelection;
use reader::Reader;
use site::Site;
use tokens::is_letter;

impl Desk {
    fn read<T>(&mut self, page: &Page, offset: usize, work: impl FnOnce(&mut Reader) -> Option<T>) -> Option<T> {
        let Some(syntax) = &page.syntax else {
            let checked = self.graph(&page.plan);
            return work(&mut Reader::of_vehicle(&self.workspace, &page.plan, checked.graph.as_ref()?, page.file));
        };
        let site = Site::find(syntax, &self.workspace.sources.get(page.file).text, offset);
        let plan = self.plan_at(page, &site);
        let checked = self.graph(&plan);
        let at = Span::new(page.file, offset..offset);
        work(&mut Reader::of_rules(&self.workspace, &plan, checked.graph.as_ref()?, &site, at))
    }

    /// The rules as they stand at a site: inside a house rule that rule is on, and inside an example, the example's.
    fn plan_at(&mut self, page: &Page, site: &Site) -> RuleSelection {
        let mut plan = page.plan.clone();
        let mut wanted: Vec<Name> = Vec::new();
        // What a rule removes is only there before it applies.
        let removes = self.workspace.sources.get(page.file).text[site.range.clone()].starts_with("remove ");
        wanted.extend(site.rule.filter(|_| !removes).map(|rule| rule.name.clone()));
        if let Some(from) = site.example.and_then(|example| example.from.as_ref()) {
            let vehicle = self.page(&self.workspace.path_of(from));
            wanted.extend(vehicle.iter().flat_map(|vehicle| vehicle.plan.wanted.clone()));
        }
        let bodies = site.rule.map(|rule| &rule.body).into_iter().chain(site.example.map(|example| &example.body));
        for declaration in bodies.flatten() {
            match &declaration.kind {
                DeclarationKind::Relation(Relation::Needs, names) if removes => wanted.extend(names.iter().cloned()),
                DeclarationKind::With(names) => wanted.extend(names.iter().cloned()),
                _ => {}
            }
        }
        plan.wanted = wanted;
        plan
    }

    /// The name at a place, and what it is.
    pub fn describe(&mut self, page: &Page, offset: usize) -> Option<(Span, Card)> {
        self.read(page, offset, |reader| {
            let index = reader.tokens.touching(offset)?;
            Some((reader.span(index), reader.card(&reader.meaning(index)?)))
        })
    }

    /// The name at a place, and where it is declared.
    pub fn resolve(&mut self, page: &Page, offset: usize) -> Option<(Span, Span)> {
        self.read(page, offset, |reader| {
            let index = reader.tokens.touching(offset)?;
            Some((reader.span(index), reader.place(&reader.meaning(index)?)?))
        })
    }

    pub fn complete(&mut self, page: &Page, offset: usize) -> Option<(Span, Vec<Offer>)> {
        self.read(page, offset, |reader| reader.complete(offset))
    }

    /// Every name in a page that means what is declared at `place`.
    pub fn uses(&mut self, page: &Page, place: Span) -> Vec<Span> {
        let sources = self.workspace.sources.clone();
        let (text, name) = (&sources.get(page.file).text, sources.text(place));
        // A choice may be written in another case, with other spaces, or with escapes.
        let plain = |text: &str| fold(&text.replace('\\', ""));
        let (wanted, reach) = (plain(name), 3 * name.len());
        let starts = text.char_indices().filter(|&(at, c)| {
            let is_inside = is_letter(c) && text[..at].ends_with(|c: char| is_letter(c) && !c.is_ascii_digit());
            !is_inside
                && !c.is_whitespace()
                && plain(&text[at..text.floor_char_boundary(at + reach)]).starts_with(&wanted)
        });
        let mut found: Vec<Span> = Vec::new();
        for (offset, _) in starts {
            found.extend(self.resolve(page, offset).filter(|&(_, declared)| declared == place).map(|(name, _)| name));
        }
        found.dedup();
        found
    }
}
