//! Reads an xlsx workbook, whose number formats say how each cell is shown.

use super::sheet::{Position, Worksheet};
use super::shown::ShownCell;
use super::{SheetTaker, WorkbookFault};
use crate::language::source::limits;
use calamine::{DataRef, Reader, SheetType, Xlsx};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use ssfmt::ast::{FormatPart, FractionDenom};
use ssfmt::{FormatOptions, NumberFormat};
use std::io::{Cursor, Read};
use std::iter::zip;
use zip::ZipArchive;

/// Excel allows no longer format.
const LONGEST_FORMAT: usize = 255;

pub fn read(bytes: &[u8], take: SheetTaker) -> Result<(), WorkbookFault> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    // A style maps to `None` if it shows numbers plainly, and to an error if its format is not known.
    let mut formats: FxHashMap<usize, Option<Result<NumberFormat, ()>>> = FxHashMap::default();
    let options = FormatOptions::default();
    let [has_merges, plain, prefixed] = mentions(bytes, ["mergeCell", "</f>", ":f>"])?;
    let has_formulas = plain || prefixed;
    for title in sheets.map(|sheet| sheet.name.clone()).collect_vec() {
        let (mut sheet, mut has_blanks) = (Worksheet::new(&title), false);
        let mut reader = workbook.worksheet_cells_reader(&title)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let format = formats.entry(style).or_insert_with(|| {
                parse(
                    &reader
                        .styles()
                        .get(style)?
                        .number_format
                        .as_ref()?
                        .format_code,
                )
            });
            let known = format.as_ref().and_then(|format| format.as_ref().ok());
            let mut shown = ShownCell::of(cell.get_value(), |x| Some(known?.format(x, &options)));
            match (cell.get_value(), known) {
                (DataRef::String(_) | DataRef::SharedString(_), Some(format)) => {
                    shown.text = with_words(format, &shown.text).unwrap_or(shown.text);
                }
                (DataRef::Int(_) | DataRef::Float(_), None) if format.is_some() => {
                    shown.note =
                        Some("has a format that can't be read, so only its number is kept");
                }
                _ => {}
            }
            has_blanks |= *cell.get_value() == DataRef::Empty;
            sheet.add(cell.get_position(), shown)?;
        }
        drop(reader);
        if has_formulas && has_blanks {
            sheet.unsaved = unsaved_formulas(&mut workbook, &title)?;
        }
        if has_merges {
            sheet.merges = workbook.merge_cells_by_sheet_name(&title)?;
        }
        take(sheet)?;
    }
    Ok(())
}

/// Tells whether the workbook's XML has each of these marks. A search takes far less time than the
/// further pass over a sheet that each would call for.
fn mentions<const N: usize>(bytes: &[u8], marks: [&str; N]) -> Result<[bool; N], WorkbookFault> {
    let (mut archive, mut found) = (ZipArchive::new(Cursor::new(bytes))?, [false; N]);
    for index in 0..archive.len() {
        let mut xml = String::new();
        // A part that is not text, such as a picture, has no marks.
        archive.by_index(index)?.read_to_string(&mut xml).ok();
        zip(&mut found, marks).for_each(|(found, mark)| *found |= xml.contains(mark));
    }
    Ok(found)
}

fn unsaved_formulas(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    title: &str,
) -> Result<Vec<Position>, WorkbookFault> {
    let (mut reader, mut unsaved) = (workbook.worksheet_cells_reader(title)?, Vec::new());
    while let Some(cell) = reader.next_cell_with_formula_metadata()?
        && unsaved.len() < limits::MISTAKES
    {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            unsaved.push(cell.pos);
        }
    }
    Ok(unsaved)
}

fn parse(code: &str) -> Option<Result<NumberFormat, ()>> {
    match code {
        "" | "@" => None,
        _ if code.eq_ignore_ascii_case("general") => None,
        _ if code.chars().count() > LONGEST_FORMAT => Some(Err(())),
        _ => Some(NumberFormat::parse(code).ok().filter(is_modest).ok_or(())),
    }
}

/// The formatter works in 64-bit integers, which a format with very many digits would overflow.
fn is_modest(format: &NumberFormat) -> bool {
    const MOST_DIGITS: usize = 16;
    let digits = |part: &FormatPart| match part {
        FormatPart::Digit(_) | FormatPart::Percent => 1,
        FormatPart::Fraction {
            denominator: FractionDenom::UpToDigits(digits),
            ..
        } => 4 * usize::from(*digits),
        // calamine has already taken out the cells that it knows for dates.
        part if part.is_date_part() => MOST_DIGITS + 1,
        _ => 0,
    };
    let mut sections = format.sections().iter();
    sections.all(|section| section.parts.iter().map(digits).sum::<usize>() <= MOST_DIGITS)
}

/// Adds the words that a format such as `@" kg"` puts around text.
fn with_words(format: &NumberFormat, text: &str) -> Option<String> {
    let section = format
        .sections()
        .last()
        .filter(|last| last.has_text_placeholder())?;
    let pieces = section.parts.iter().map(|part| match part {
        FormatPart::Literal(words) | FormatPart::EscapedLiteral(words) => words,
        FormatPart::TextPlaceholder => text,
        _ => "",
    });
    Some(pieces.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_format_makes_a_number_vanish(
            code in r#"([0#?.,%/; _*@€é$Eeymdhs+()\\-]|"k"|\[<1\]|\[\$€-407\]|\[h\]|0{1,24}|\?{1,12}|[1-9]|General){1,9}"#,
            x in prop_oneof![-1e3..1e3, -1e15..1e15, -1e-9..1e-9, Just(0.0)],
        ) {
            if let Some(Ok(format)) = parse(&code) {
                let show = |x| Some(format.format(x, &FormatOptions::default()));
                prop_assert_ne!(ShownCell::of(&DataRef::Float(x), show).text, "");
            }
        }
    }
}
