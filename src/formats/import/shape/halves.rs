//! Puts end to end the halves of a long table that a book sets side by side.

use crate::formats::import::notes::ImportNote;
use crate::formats::import::raw::{RawRow, RawTable};
use crate::language::source::words::fold;
use itertools::{Itertools, iproduct};

pub fn unfold(table: &mut RawTable, notes: &mut Vec<ImportNote>) {
    let header = &table.header;
    let is_used =
        |&at: &usize| !header.cell(at).is_empty() || table.column(at).any(|it| !it.is_empty());
    let used = (0..header.cells.len()).filter(is_used).collect_vec();
    let headings = used.iter().map(|&at| fold(header.cell(at))).collect_vec();
    let repeats = |&width: &usize| {
        headings[..width].iter().all_unique() && headings.chunks(width).all_equal()
    };
    let mut widths = (2..=used.len() / 2).filter(|width| used.len() % width == 0);
    let Some(width) = widths.find(repeats) else {
        return;
    };
    let parts = iproduct!(used.chunks(width), &table.rows).map(|(columns, row)| row.part(columns));
    table.rows = parts.filter(|row: &RawRow| row.width() > 0).collect();
    table.header = table.header.part(&used[..width]);
    let count = used.len() / width;
    let note = format!("the headings repeat, so the {count} parts side by side are put end to end");
    notes.push((table.header.span, note));
}
