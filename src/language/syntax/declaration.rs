//! Builds declarations.

use super::layout;
use super::literal::edge;
use super::parser::{Pair, Parsed, Parser, Parts, Rule, too_deep};
use super::tree::*;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::words::single_spaced;
use crate::language::source::{Span, limits};

/// Parses the declarations of a file, or of the inside of a block.
pub fn block(text: &str, span: Span, depth: usize, problems: &mut Vec<Diagnostic>) -> Vec<Declaration> {
    let build = |chunk: layout::Chunk| {
        let parser = Parser::new(&text[chunk.range.clone()], span.within(chunk.range));
        let kind = parser.declaration(depth, problems).unwrap_or_else(|problem| {
            problems.push(problem);
            DeclarationKind::Broken(parser.attempted_name())
        });
        Declaration { span: parser.span, doc: chunk.doc.map(Into::into), kind }
    };
    layout::chunks(text).into_iter().map(build).collect()
}

impl<'a> Parser<'a> {
    fn attempted_name(&self) -> Option<Name> {
        let mut parts = self.try_parse(Rule::attempt)?;
        parts.take(Rule::finding);
        Some(self.name(parts.any()?))
    }

    fn declaration(&self, depth: usize, problems: &mut Vec<Diagnostic>) -> Parsed<DeclarationKind> {
        let pair = self.parse(Rule::declaration)?;
        let rule = pair.as_rule();
        if rule == Rule::credit {
            return Ok(DeclarationKind::Credit(self.credit(pair)?));
        }
        let parts = &mut self.parts(pair);
        Ok(match rule {
            Rule::header | Rule::extends => DeclarationKind::Header(Header {
                name: self.name(parts.next()?),
                extends: rule == Rule::extends,
                title: self.optional_words(parts)?,
                credits: parts.all(Rule::credit).map(|credit| self.credit(credit)).collect::<Parsed<_>>()?,
            }),
            Rule::unit_definition => DeclarationKind::Unit(UnitDefinition {
                name: self.name(parts.next()?),
                symbol: self.optional_words(parts)?,
                prefix: parts.take(Rule::k_prefix).is_some(),
                amount: self.optional_formula(parts)?,
            }),
            Rule::table => DeclarationKind::Table(self.table(parts, problems)?),
            Rule::part => DeclarationKind::Part(self.name(parts.next()?), self.body(parts.next()?, depth, problems)?),
            Rule::input | Rule::value | Rule::function => DeclarationKind::Value(Box::new(self.value(rule, parts)?)),
            Rule::check => DeclarationKind::Check(Box::new(self.check(parts)?)),
            Rule::sheet => DeclarationKind::Sheet(
                self.words(parts.next()?)?,
                parts.all(Rule::sheet_line).map(|line| self.sheet_line(line)).collect::<Parsed<_>>()?,
            ),
            Rule::summary => DeclarationKind::Summary(self.text(parts.next()?)?),
            Rule::house_rule => DeclarationKind::HouseRule(HouseRuleSyntax {
                name: self.name(parts.next()?),
                title: self.optional_words(parts)?,
                body: self.body(parts.next()?, depth, problems)?,
            }),
            Rule::relation => {
                let relation = match parts.next()?.as_rule() {
                    Rule::k_needs => Relation::Needs,
                    Rule::k_after => Relation::After,
                    _ => Relation::Excludes,
                };
                DeclarationKind::Relation(relation, self.names(parts))
            }
            Rule::change => DeclarationKind::Change(Box::new(ChangeSyntax {
                target: self.term_with_suffixes(parts.next()?)?,
                when: self.condition(parts)?,
                formula: self.optional_formula(parts)?,
            })),
            Rule::add_to => DeclarationKind::AddRows(self.name(parts.next()?), self.rows(parts.next()?, problems)?),
            Rule::remove => DeclarationKind::Remove(self.term_with_suffixes(parts.next()?)?),
            Rule::extend => match (self.name(parts.next()?), parts.next()?) {
                (name, rest) if rest.as_rule() == Rule::rows => {
                    DeclarationKind::AddColumns(name, self.rows(rest, problems)?)
                }
                (name, rest) => DeclarationKind::Extend(name, self.body(rest, depth, problems)?),
            },
            Rule::example => DeclarationKind::Example(Example {
                title: self.words(parts.next()?)?,
                from: self.optional_words(parts)?,
                body: self.body(parts.next()?, depth, problems)?,
            }),
            Rule::given => DeclarationKind::Given(self.settings(parts)?),
            Rule::with_rules => DeclarationKind::With(self.names(parts)),
            Rule::expect_finding => DeclarationKind::ExpectFindings(finding_kind(&parts.next()?), self.names(parts)),
            _ => DeclarationKind::Expect(Box::new(self.expectation(parts)?)),
        })
    }

    /// Parses the declarations between `open` and the `}` that ends this one.
    fn body(&self, open: Pair, depth: usize, problems: &mut Vec<Diagnostic>) -> Parsed<Vec<Declaration>> {
        if depth >= limits::NESTING {
            return Err(too_deep(self.span(&open)));
        }
        let start = open.as_span().end();
        let length = layout::closing_brace(&self.text[start..]).unwrap_or_else(|| {
            problems.push(
                Diagnostic::error(Code::Unclosed, "this `{` is never closed")
                    .at(self.span(&open), "opened here")
                    .help("Indent every line inside the block, and end it with `}`."),
            );
            self.text.len() - start
        });
        let range = start..start + length;
        Ok(block(&self.text[range.clone()], self.span.within(range), depth + 1, problems))
    }

    fn credit(&self, pair: Pair<'a>) -> Parsed<Credit> {
        let mut parts = self.parts(pair);
        let credit = if parts.next()?.as_rule() == Rule::k_source { Credit::Source } else { Credit::Licence };
        Ok(credit(self.words(parts.next()?)?))
    }

    fn value(&self, rule: Rule, parts: &mut Parts<'a>) -> Parsed<ValueSyntax> {
        let name = self.name(parts.next()?);
        let parameter = |pair| {
            let mut parts = self.parts(pair);
            Ok((self.name(parts.next()?), self.optional_type(&mut parts)?))
        };
        let parameters = parts.all(Rule::parameter).map(parameter).collect::<Parsed<Vec<_>>>()?;
        let mut value = ValueSyntax {
            name,
            is_input: rule == Rule::input,
            parameters: (rule == Rule::function).then_some(parameters),
            ty: self.optional_type(parts)?,
            bounds: Vec::new(),
            when: None,
            start: None,
            formula: None,
        };
        while let Some(pair) = parts.any() {
            let slot = match pair.as_rule() {
                Rule::formula => {
                    value.formula = Some(self.formula(pair)?);
                    continue;
                }
                Rule::bound => {
                    let mut bound = self.parts(pair);
                    value.bounds.push((edge(&bound.next()?), self.formula(bound.next()?)?));
                    continue;
                }
                Rule::start => &mut value.start,
                _ => &mut value.when,
            };
            let formula = self.formula(self.parts(pair).next()?)?;
            if let Some(first) = slot {
                return Err(Diagnostic::error(Code::Duplicate, format!("`{}` says this twice", value.name.text))
                    .at(formula.span, "again here")
                    .at(first.span, "first here")
                    .help("Keep one. Two conditions can be joined with `and`."));
            }
            *slot = Some(formula);
        }
        Ok(value)
    }

    fn check(&self, parts: &mut Parts<'a>) -> Parsed<CheckSyntax> {
        let (kind, name) = (finding_kind(&parts.next()?), self.name(parts.next()?));
        let when = self.condition(parts)?.unwrap_or(Expr { span: name.span, kind: ExprKind::YesNo(true) });
        Ok(CheckSyntax { kind, name, when, message: self.formula(parts.next()?)? })
    }

    fn condition(&self, parts: &mut Parts<'a>) -> Parsed<Option<Expr>> {
        parts.take(Rule::condition).map(|pair| self.formula(self.parts(pair).next()?)).transpose()
    }

    fn sheet_line(&self, pair: Pair<'a>) -> Parsed<SheetLineSyntax> {
        let parts = &mut self.parts(pair);
        let label = parts.take(Rule::label).map(|label| self.words(self.parts(label).next()?)).transpose()?;
        let formula = self.formula(parts.next()?)?;
        let written = (formula.span.start - self.span.start) as usize..(formula.span.end - self.span.start) as usize;
        let written = single_spaced(&self.text[written]);
        Ok(SheetLineSyntax { label, written: written.into(), formula, limit: self.optional_formula(parts)? })
    }

    fn expectation(&self, parts: &mut Parts<'a>) -> Parsed<Expectation> {
        let printed = |pair| {
            let parts = &mut self.parts(pair);
            Ok(Printed { figure: self.optional_formula(parts)?, reason: self.words(parts.next()?)? })
        };
        Ok(Expectation {
            actual: self.formula(parts.next()?)?,
            about: parts.take(Rule::k_about).is_some(),
            expected: self.optional_formula(parts)?,
            printed: parts.take(Rule::printed).map(printed).transpose()?,
        })
    }

    fn names(&self, parts: &mut Parts<'a>) -> Vec<Name> {
        std::iter::from_fn(|| parts.any()).map(|pair| self.name(pair)).collect()
    }

    fn optional_words(&self, parts: &mut Parts<'a>) -> Parsed<Option<Name>> {
        parts.take(Rule::text).map(|pair| self.words(pair)).transpose()
    }
}

fn finding_kind(pair: &Pair) -> FindingKind {
    match pair.as_str() {
        "error" => FindingKind::Error,
        "violation" => FindingKind::Violation,
        "warning" => FindingKind::Warning,
        _ => FindingKind::Note,
    }
}
