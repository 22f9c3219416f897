//! Splits CSV into cells, keeping the place of each so that a message can point at it.

use super::lines::NumberedLine;
use crate::formats::spreadsheet::unguarded;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::limits;
use csv_core::{ReadFieldResult, ReaderBuilder};
use std::ops::Range;

#[derive(Default)]
pub struct CsvRow {
    pub first_line: usize,
    /// As the file has it: one line, or more if a cell in quotes runs on.
    pub text: String,
    pub cells: Vec<CsvCell>,
    /// Where a cell starts whose quotes never close.
    pub unclosed: Option<usize>,
}

pub struct CsvCell {
    /// Without its quotes and outer spaces.
    pub text: String,
    /// Where it is in the row's text.
    pub at: Range<usize>,
}

type Read<T> = Result<T, Diagnostic>;

impl CsvRow {
    /// The next row that has anything in it.
    pub fn read(lines: &mut impl Iterator<Item = Read<NumberedLine>>, delimiter: u8) -> Option<Read<CsvRow>> {
        let is_blank = |row: &CsvRow| row.unclosed.is_none() && row.cells.iter().all(|cell| cell.text.is_empty());
        std::iter::from_fn(|| CsvRow::read_any(lines, delimiter).transpose())
            .find(|row| !row.as_ref().is_ok_and(is_blank))
    }

    fn read_any(lines: &mut impl Iterator<Item = Read<NumberedLine>>, delimiter: u8) -> Read<Option<CsvRow>> {
        let is_empty = |line: &Read<NumberedLine>| line.as_ref().is_ok_and(|line| line.text.is_empty());
        let Some(line) = lines.find(|line| !is_empty(line)).transpose()? else { return Ok(None) };
        let mut row = CsvRow { first_line: line.number, text: line.text + "\n", ..CsvRow::default() };
        let mut reader = ReaderBuilder::new().delimiter(delimiter).nfa(true).build();
        let (mut start, mut at, mut content) = (0, 0, Vec::new());
        loop {
            let mut buffer = [0; 256];
            let (result, read, written) = reader.read_field(&row.text.as_bytes()[at..], &mut buffer);
            content.extend(&buffer[..written]);
            at += read;
            if let ReadFieldResult::Field { record_end } = result {
                row.push(&String::from_utf8_lossy(&std::mem::take(&mut content)), start..at - 1);
                start = at;
                if record_end {
                    break;
                }
            } else if at == row.text.len() {
                let Some(line) = lines.next().filter(|_| at <= limits::FILE_BYTES).transpose()? else {
                    row.unclosed = Some(start);
                    break;
                };
                row.text.extend([&*line.text, "\n"]);
            }
        }
        row.text.pop();
        Ok(Some(row))
    }

    fn push(&mut self, content: &str, at: Range<usize>) {
        let written = self.text.get(at.clone()).unwrap_or_default();
        let start = at.start + written.len() - written.trim_start().len();
        // People type a space after the comma, which hides the quotes from the reader.
        let late_quoted = written.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text =
            late_quoted.filter(|_| start > at.start).map_or(content.to_owned(), |text| text.replace("\"\"", "\""));
        self.cells.push(CsvCell { text: unguarded(text.trim()).to_owned(), at: start..start + written.trim().len() });
    }
}
