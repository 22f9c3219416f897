//! Reads a workbook of Excel 2003 or earlier. Its reader does not give the number formats.

use super::sheet::{Worksheet, cells};
use super::shown::ShownCell;
use super::{SheetTaker, WorkbookFault};
use crate::formats::import::read::size::MOST_CELLS;
use calamine::{DataRef, Reader, Xls, XlsOptions};
use std::io::Cursor;

const NO_FORMATS: &str = "is a bare number, since the formats of an xls file can't be read. \
    To keep any %, currency or unit that they show, save it as xlsx";

pub fn read(bytes: &[u8], take: SheetTaker) -> Result<(), WorkbookFault> {
    let mut options = XlsOptions::default();
    options.max_cells = 2 * MOST_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options)?;
    for title in workbook.sheet_names() {
        let mut sheet = Worksheet::new(&title);
        for (at, value) in cells(&workbook.worksheet_range(&title)?) {
            let mut shown = ShownCell::of(&value, |_| None);
            if matches!(value, DataRef::Int(_) | DataRef::Float(_)) {
                shown.note = Some(NO_FORMATS);
            }
            sheet.add(at, shown)?;
        }
        sheet.merges = workbook.merge_cells_by_sheet_name(&title)?;
        take(sheet)?;
    }
    Ok(())
}
