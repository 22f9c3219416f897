//! HTML that needs no script and no other file. The workbench shares its fragments and style.

use super::PlainTable;
use crate::analysis::built::BuiltVehicle;
use crate::analysis::comparison::Comparison;
use crate::analysis::diff::Diff;
use crate::analysis::explain::Explanation;
use crate::analysis::handout::Handout;
use crate::analysis::sheet::Sheet;
use crate::engine::eval::Place;
use crate::language::source::words::printable;
use indexmap::IndexSet;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, Error, context};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const STYLE: &str = concat!(
    include_str!("templates/style.css"),
    include_str!("templates/comparison.css"),
    include_str!("templates/handout.css")
);
/// What follows the last fragment of a page.
pub const PAGE_END: &str = "</main>\n</body>\n</html>\n";

/// The templates' names end in `.html`, which is what makes minijinja escape every value.
const TEMPLATES: [(&str, &str); 9] = [
    ("head.html", include_str!("templates/head.html")),
    ("findings.html", include_str!("templates/findings.html")),
    ("sheet.html", include_str!("templates/sheet.html")),
    (
        "explanation.html",
        include_str!("templates/explanation.html"),
    ),
    ("cards.html", include_str!("templates/cards.html")),
    ("comparison.html", include_str!("templates/comparison.html")),
    ("handout.html", include_str!("templates/handout.html")),
    ("diff.html", include_str!("templates/diff.html")),
    ("table.html", include_str!("templates/table.html")),
];

/// Each template says at its top what it reads.
fn environment() -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax?);
    // A page may be printed to a terminal, which would obey control characters.
    environment.set_formatter(|out, state, value| {
        match value.as_str().filter(|_| !value.is_safe()) {
            Some(text) => minijinja::escape_formatter(out, state, &Value::from(&*printable(text))),
            None if value.is_none() => Ok(()),
            None => minijinja::escape_formatter(out, state, value),
        }
    });
    for (name, template) in TEMPLATES {
        environment.add_template(name, template)?;
    }
    Ok(environment)
}

fn render(name: &str, context: Value) -> String {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| environment().unwrap_or_default());
    let rendered = ENVIRONMENT
        .get_template(name)
        .and_then(|template| template.render(context));
    rendered.unwrap_or_else(|error| {
        debug_assert!(
            format!("{error:#}").contains("recursion limit"),
            "{error:#}"
        );
        "<p class=\"paper\">This is nested too deeply to show.</p>\n".to_owned()
    })
}

/// What comes before the first fragment of a page.
pub fn page_start(title: &str) -> String {
    let style = Value::from_safe_string(STYLE.to_owned());
    render("head.html", context! { title, style })
}

pub fn page(title: &str, fragment: &str) -> String {
    page_start(title) + fragment + PAGE_END
}

/// Each figure is a `button.figure` with a `data-path`, for a script to act on.
pub fn sheet(sheet: &Sheet) -> String {
    render("sheet.html", context! { sheet => Serde(sheet) })
}

/// A part that has an explanation of its own is a button, with its name as its `popovertarget`.
pub fn explanation(explanation: &Explanation) -> String {
    let links = explanation.links().into_iter();
    let ids: BTreeMap<_, _> = links.map(|(place, link)| (place.key(), link)).collect();
    render(
        "explanation.html",
        context! { explanation => Serde(explanation), ids => Serde(ids), offers_changes => true },
    )
}

pub fn diff(diff: &Diff) -> String {
    let (outline, verdict) = (Serde(diff.outline()), diff.verdict());
    render(
        "diff.html",
        context! { diff => Serde(diff), outline, verdict },
    )
}

pub fn table(table: &PlainTable) -> String {
    render(
        "table.html",
        context! { table => Serde(table), numeric => Serde(table.numeric_columns()) },
    )
}

pub fn handout(handout: &Handout) -> String {
    render("handout.html", context! { handout => Serde(handout) })
}

/// `number` tells it from the others on its page. If it is of only some of a fleet, `range` gives
/// the numbers of its first and last vehicles.
pub fn comparison(
    comparison: &Comparison,
    number: usize,
    range: Option<[usize; 2]>,
    is_last: bool,
) -> String {
    render(
        "comparison.html",
        context! { comparison => Serde(comparison), number, range => Serde(range), is_last },
    )
}

pub fn link_to_comparison(number: usize) -> String {
    format!(
        "<p class=\"way-back\"><a href=\"#comparison-{number}\">Back to the comparison</a></p>\n"
    )
}

/// A sheet whose figures open to their explanations. `number` tells it from the others on its page.
///
/// Each value is explained once, on a card that opens the cards of the values that it reads. So the
/// page grows with the number of values, and not with the number of ways to reach them.
pub fn explained_sheet(built: &mut BuiltVehicle, number: usize) -> String {
    const MOST_CARDS: usize = 5_000;
    let sheet = built.build.sheet(built.about);
    let mut places: IndexSet<Place> = sheet.figures().iter().map(|figure| figure.place).collect();
    let mut cards = Vec::new();
    while cards.len() < places.len().min(MOST_CARDS) {
        let place = places[cards.len()];
        let card = built.build.explain_alone(place, built.sources);
        let mut parts: Vec<&Explanation> = card.parts.iter().collect();
        while let Some(part) = parts.pop() {
            places.extend(part.place);
            parts.extend(&part.parts);
        }
        cards.push(card);
    }
    let id = |index: usize| (places[index].key(), format!("why-{number}-{}", index + 1));
    let ids = Value::from(Serde(BTreeMap::from_iter((0..cards.len()).map(id))));
    render(
        "sheet.html",
        context! { sheet => Serde(&sheet), ids => ids.clone(), position => number },
    ) + &render("cards.html", context! { cards => Serde(cards), ids })
}
