//! Reads a LibreOffice workbook.
//!
//! calamine gives its values. The file also records how each number is shown, and which cells are
//! merged. calamine passes over both, so they are looked up first, which measures the sheets too.

use super::sheet::{Position, Worksheet, cells};
use super::shown::ShownCell;
use super::{SheetTaker, WorkbookFault};
use crate::formats::import::read::html_text::text_of;
use crate::formats::import::read::size::MOST_CELLS;
use crate::language::source::limits;
use calamine::{DataRef, Dimensions, Ods, Reader};
use itertools::iproduct;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use std::io::{Cursor, Read};
use zip::ZipArchive;

pub const CONTENT: &str = "content.xml";

#[derive(Default)]
struct Appearance {
    /// The text of each cell whose value is stored apart from it.
    shown: FxHashMap<Position, String>,
    merges: Vec<Dimensions>,
}

pub fn read(bytes: &[u8], take: SheetTaker) -> Result<(), WorkbookFault> {
    let mut xml = String::new();
    ZipArchive::new(Cursor::new(bytes))?
        .by_name(CONTENT)?
        .read_to_string(&mut xml)?;
    let appearances = appearances(&xml)?;
    drop(xml);
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    for (title, mut appearance) in workbook.sheet_names().into_iter().zip(appearances) {
        let mut sheet = Worksheet::new(&title);
        for (at, value) in cells(&workbook.worksheet_range(&title)?) {
            let cell = match (appearance.shown.remove(&at), &value) {
                // A format may add words to a text, and a time is stored in a form such as `PT01H30M`.
                (Some(shown), DataRef::SharedString(_)) => ShownCell::new(shown),
                (shown, _) => ShownCell::of(&value, |_| shown),
            };
            sheet.add(at, cell)?;
        }
        sheet.merges = appearance.merges;
        take(sheet)?;
    }
    Ok(())
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    let count = attribute(tag, name).and_then(|count| count.parse().ok());
    count.unwrap_or(1_u32).max(1)
}

fn appearances(xml: &str) -> Result<Vec<Appearance>, WorkbookFault> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut sheets, mut title) = (Vec::<Appearance>::new(), String::new());
    let (mut rows, mut column) = (0..0_u32, 0_u32);
    // A few bytes can repeat a cell a million times, so the room that they would take is counted.
    let (mut widest, mut earlier, mut area, mut bytes) = (0, 0, 0, 0_u64);
    loop {
        let tag = match reader.read_event()? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(sheets),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => {
                sheets.push(Appearance::default());
                title = attribute(&tag, "table:name").unwrap_or_default();
                (rows, widest, earlier) = (0..0, 0, area);
            }
            "table:table-row" => {
                rows = rows.end
                    ..rows
                        .end
                        .saturating_add(count(&tag, "table:number-rows-repeated"));
                column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns =
                    column..column.saturating_add(count(&tag, "table:number-columns-repeated"));
                column = columns.end;
                let inner = reader.read_to_end(tag.name())?;
                let inner = xml
                    .get(inner.start as usize..inner.end as usize)
                    .unwrap_or("");
                let ty = attribute(&tag, "office:value-type");
                let Some(sheet) = sheets.last_mut().filter(|_| {
                    !inner.is_empty()
                        || tag
                            .attributes()
                            .flatten()
                            .any(|it| it.key.0.contains("value") || it.key.0 == "table:formula")
                }) else {
                    continue;
                };
                widest = widest.max(columns.end);
                area = u64::from(widest)
                    .saturating_mul(rows.end.into())
                    .saturating_add(earlier);
                let copies = (rows.len() as u64).saturating_mul(columns.len() as u64);
                bytes =
                    bytes.saturating_add(copies.saturating_mul((inner.len() + tag.len()) as u64));
                if area > 2 * MOST_CELLS as u64 || bytes > limits::MEMORY as u64 {
                    return Err(WorkbookFault::TooLarge(title));
                }
                let spans = ["table:number-rows-spanned", "table:number-columns-spanned"];
                let [down, across] = spans.map(|name| count(&tag, name) - 1);
                if down > 0 || across > 0 {
                    let end = (
                        rows.start.saturating_add(down),
                        columns.start.saturating_add(across),
                    );
                    sheet
                        .merges
                        .push(Dimensions::new((rows.start, columns.start), end));
                }
                // A comment on a cell comes before the cell's own text.
                let own = inner.rsplit("</office:annotation>").next().unwrap_or(inner);
                let is_formatted = ty.is_some_and(|ty| ty != "string")
                    || attribute(&tag, "office:string-value").is_some();
                if is_formatted && !own.is_empty() {
                    let shown = text_of(own);
                    let places = iproduct!(rows.clone(), columns);
                    sheet.shown.extend(places.map(|at| (at, shown.clone())));
                }
            }
            _ => {}
        }
    }
}
