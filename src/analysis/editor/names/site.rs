//! Finds the declaration that a place in a `.rules` file is in, and the blocks around it.

use crate::language::source::Span;
use crate::language::syntax::keywords::BlockKind;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Example, HouseRuleSyntax, Name};
use crate::language::syntax::{ParsedFile, layout};
use std::ops::Range;

#[derive(Default)]
pub struct Site<'a> {
    pub rule: Option<&'a HouseRuleSyntax>,
    pub example: Option<&'a Example>,
    /// The innermost part that is being declared or extended.
    pub part: Option<&'a Name>,
    /// There is none between declarations.
    pub declaration: Option<&'a Declaration>,
    /// The declaration's text, up to the `{` if it is a block, or else the line.
    pub range: Range<usize>,
}

/// Gives the declarations inside a block.
pub fn body(declaration: &Declaration) -> Option<&[Declaration]> {
    match &declaration.kind {
        DeclarationKind::Part(_, body) | DeclarationKind::Extend(_, body) => Some(body),
        DeclarationKind::HouseRule(rule) => Some(&rule.body),
        DeclarationKind::Example(example) => Some(&example.body),
        _ => None,
    }
}

/// Finds the innermost declaration that holds a place.
pub fn holding(declarations: &[Declaration], place: Span) -> Option<&Declaration> {
    let outer = declarations.iter().find(|each| each.span.contains(place))?;
    holding(body(outer).unwrap_or(&[]), place).or(Some(outer))
}

pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset);
    before.rfind('\n').map_or(0, |at| at + 1)..offset + after.find('\n').unwrap_or(after.len())
}

/// Gives the part of a line that stands before `offset`.
pub fn line_before(text: &str, offset: usize) -> &str {
    &text[line_around(text, offset).start..offset]
}

/// Says whether what is typed at `offset` would belong to a declaration that starts before it.
fn reaches(declaration: &Declaration, text: &str, offset: usize) -> bool {
    let (range, line) = (declaration.span.range(), line_around(text, offset));
    if body(declaration).is_some() && layout::closing_brace(&text[range.clone()]).is_some() {
        return offset < range.end;
    }
    let level = layout::indentation(&text[line_around(text, range.start)]);
    line.start <= range.end || layout::indentation(&text[line.start..offset]) > level
}

impl<'a> Site<'a> {
    pub fn find(file: &'a ParsedFile, text: &str, offset: usize) -> Site<'a> {
        let line = line_around(text, offset);
        let mut site = Site {
            range: line.clone(),
            ..Site::default()
        };
        let mut declarations = file.declarations.as_slice();
        loop {
            let before = &declarations
                [..declarations.partition_point(|other| other.span.start as usize <= offset)];
            let Some(declaration) = before.last().filter(|last| reaches(last, text, offset)) else {
                return site;
            };
            let range = declaration.span.range();
            let brace = body(declaration).and_then(|body| {
                let (at, _) = layout::code(&text[range.clone()]).find(|&(_, c)| c == '{')?;
                Some((range.start + at + 1, body))
            });
            let Some((inside, body)) = brace.filter(|&(inside, _)| inside <= offset) else {
                site.declaration = Some(declaration);
                site.range =
                    range.start..brace.map_or(range.end.max(line.end), |(inside, _)| inside);
                return site;
            };
            match &declaration.kind {
                DeclarationKind::HouseRule(rule) => site.rule = Some(rule),
                DeclarationKind::Example(example) => site.example = Some(example),
                DeclarationKind::Part(name, _) | DeclarationKind::Extend(name, _) => {
                    site.part = Some(name)
                }
                _ => {}
            }
            site.range.start = line.start.max(inside);
            declarations = body;
        }
    }

    /// Says whether a word that starts at `offset` would be the first of a declaration.
    pub fn is_first_word(&self, text: &str, offset: usize) -> bool {
        let before = line_before(text, offset);
        let level = layout::indentation(&text[line_around(text, self.range.start)]);
        let starts_line = before.trim().is_empty() && layout::indentation(before) <= level;
        let written = text.get(self.range.start..offset).unwrap_or("");
        starts_line || written.trim().is_empty()
    }

    pub fn block(&self) -> BlockKind {
        match (self.example, self.rule, self.part) {
            (Some(_), ..) => BlockKind::Example,
            (_, Some(_), Some(_)) => BlockKind::Extension,
            (_, Some(_), None) => BlockKind::HouseRule,
            (_, None, Some(_)) => BlockKind::Part,
            (_, None, None) => BlockKind::File,
        }
    }
}
