//! Builds declarations.

use super::deferred::{Deferred, Reading};
use super::layout;
use super::literal::edge;
use super::parser::{Children, Pair, Parsed, Parser, Rule, too_deep};
use super::tree::*;
use crate::language::diagnostic::{Diagnostic, error, is_flood};
use crate::language::source::words::single_spaced;
use crate::language::source::{Span, limits};

/// Parses the declarations of a file, or of the inside of a block.
pub fn block(
    text: &str,
    span: Span,
    depth: usize,
    reading: Reading,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Declaration> {
    let build = |chunk: layout::Chunk| {
        if is_flood(problems) {
            return None;
        }
        let parser = Parser::new(&text[chunk.range.clone()], span.within(chunk.range));
        let kind = parser
            .declaration(depth, reading, problems)
            .unwrap_or_else(|problem| {
                problems.push(problem);
                DeclarationKind::Broken(parser.attempted_name().map(Box::new))
            });
        Some(Declaration {
            span: parser.span,
            doc: chunk.doc.map(Into::into),
            kind,
        })
    };
    let mut declarations: Vec<_> = layout::chunks(text).map_while(build).collect();
    declarations.shrink_to_fit();
    declarations
}

/// Parses a declaration that was put off. The examples inside it are put off in their turn.
pub fn alone(text: &str, span: Span) -> Parsed<DeclarationKind> {
    let parser = Parser::new(text, span);
    let pair = parser.parse(Rule::declaration)?;
    parser.built(pair, 0, Reading::OnDemand, &mut Vec::new())
}

impl<'a> Parser<'a> {
    fn attempted_name(&self) -> Option<Name> {
        let parser = Parser::new(self.text, self.span);
        let mut children = parser.try_parse(Rule::attempt)?;
        children.take(Rule::finding);
        Some(self.name(children.any()?))
    }

    fn declaration(
        &self,
        depth: usize,
        reading: Reading,
        problems: &mut Vec<Diagnostic>,
    ) -> Parsed<DeclarationKind> {
        if reading == Reading::OnDemand && self.text.starts_with("example \"") {
            let example = LazyExample(Deferred::unparsed(self.text, self.span));
            return Ok(DeclarationKind::Example(example.into()));
        }
        let pair = self.parse(Rule::declaration)?;
        if reading == Reading::OnDemand && pair.as_rule() == Rule::house_rule {
            return Ok(DeclarationKind::HouseRule(Box::new(LazyHouseRule {
                name: self.name(self.children(pair).next()?),
                whole: Deferred::unparsed(self.text, self.span),
            })));
        }
        self.built(pair, depth, reading, problems)
    }

    fn built(
        &self,
        pair: Pair<'a>,
        depth: usize,
        reading: Reading,
        problems: &mut Vec<Diagnostic>,
    ) -> Parsed<DeclarationKind> {
        let rule = pair.as_rule();
        if rule == Rule::credit {
            return Ok(DeclarationKind::Credit(self.credit(pair)?.into()));
        }
        let children = &mut self.children(pair);
        Ok(match rule {
            Rule::header | Rule::extends => DeclarationKind::Header(Box::new(Header {
                name: self.name(children.next()?),
                extends: rule == Rule::extends,
                title: self.optional_text(children)?,
                credits: children.many(Rule::credit, |credit| self.credit(credit))?,
            })),
            Rule::unit_definition => DeclarationKind::Unit(Box::new(UnitDefinition {
                name: self.name(children.next()?),
                symbol: self.optional_text(children)?,
                prefix: children.take(Rule::k_prefix).is_some(),
                amount: self.optional_formula(children)?,
            })),
            Rule::table => DeclarationKind::Table(self.table(children, problems)?.into()),
            Rule::part => DeclarationKind::Part(
                self.name(children.next()?).into(),
                self.body(children.next()?, depth, reading, problems)?
                    .into(),
            ),
            Rule::input | Rule::value | Rule::function => {
                DeclarationKind::Value(Box::new(self.value(rule, children)?))
            }
            Rule::check => DeclarationKind::Check(Box::new(self.check(children)?)),
            Rule::sheet => DeclarationKind::Sheet(
                self.plain_text(children.next()?)?.into(),
                children
                    .many(Rule::sheet_line, |line| self.sheet_line(line))?
                    .into(),
            ),
            Rule::summary => DeclarationKind::Summary(self.text(children.next()?)?.into()),
            Rule::show => DeclarationKind::Show(self.show(children)?.into()),
            Rule::include => DeclarationKind::Include(self.plain_text(children.next()?)?.into()),
            Rule::remove_sheet => {
                DeclarationKind::RemoveSheet(self.plain_text(children.next()?)?.into())
            }
            Rule::house_rule => DeclarationKind::HouseRule(Box::from(HouseRuleSyntax {
                name: self.name(children.next()?),
                title: self.optional_text(children)?,
                body: self.body(children.next()?, depth, reading, problems)?,
            })),
            Rule::relation => {
                let relation = match children.next()?.as_rule() {
                    Rule::k_needs => Relation::Needs,
                    Rule::k_after => Relation::After,
                    _ => Relation::Excludes,
                };
                DeclarationKind::Relation(relation, self.names(children))
            }
            Rule::change => DeclarationKind::Change(Box::new(ChangeSyntax {
                target: self.term_with_suffixes(children.next()?)?,
                when: self.condition(children)?,
                formula: self.optional_formula(children)?,
            })),
            Rule::add_to => DeclarationKind::AddRows(
                self.name(children.next()?).into(),
                self.rows(children.next()?, problems)?.into(),
            ),
            Rule::remove => {
                DeclarationKind::Remove(self.term_with_suffixes(children.next()?)?.into())
            }
            Rule::extend => match (self.name(children.next()?).into(), children.next()?) {
                (name, rest) if rest.as_rule() == Rule::rows => {
                    DeclarationKind::AddColumns(name, self.rows(rest, problems)?.into())
                }
                (name, rest) => {
                    DeclarationKind::Extend(name, self.body(rest, depth, reading, problems)?.into())
                }
            },
            Rule::example => {
                DeclarationKind::Example(Box::new(LazyExample(Deferred::parsed(Example {
                    title: self.plain_text(children.next()?)?,
                    from: self.optional_text(children)?,
                    body: self.body(children.next()?, depth, reading, problems)?,
                }))))
            }
            Rule::given => DeclarationKind::Given(self.settings(children)?),
            Rule::with_rules => DeclarationKind::With(self.names(children)),
            Rule::expect_finding => DeclarationKind::ExpectFindings(
                finding_kind(&children.next()?),
                self.names(children),
            ),
            _ => DeclarationKind::Expect(Box::new(self.expectation(children)?)),
        })
    }

    /// Parses the declarations between `open` and the `}` that ends this one.
    fn body(
        &self,
        open: Pair,
        depth: usize,
        reading: Reading,
        problems: &mut Vec<Diagnostic>,
    ) -> Parsed<Vec<Declaration>> {
        if depth >= limits::NESTING {
            return Err(too_deep(self.span(&open)));
        }
        let start = open.range().end;
        let length = layout::closing_brace(&self.text[start..]).unwrap_or_else(|| {
            problems.push(
                error!(Unclosed, "this `{{` is never closed")
                    .label(self.span(&open), "opened here")
                    .help("Indent every line inside the block, and end it with `}`."),
            );
            self.text.len() - start
        });
        let range = start..start + length;
        let (text, span) = (&self.text[range.clone()], self.span.within(range));
        Ok(block(text, span, depth + 1, reading, problems))
    }

    fn credit(&self, pair: Pair<'a>) -> Parsed<Credit> {
        let mut children = self.children(pair);
        let credit = if children.next()?.as_rule() == Rule::k_source {
            Credit::Source
        } else {
            Credit::Licence
        };
        Ok(credit(self.plain_text(children.next()?)?))
    }

    fn value(&self, rule: Rule, children: &mut Children<'a>) -> Parsed<ValueSyntax> {
        let name = self.name(children.next()?);
        let parameter = |pair| {
            let mut children = self.children(pair);
            let name = self.name(children.next()?);
            Ok((name, self.optional_type(&mut children)?))
        };
        let parameters = children.many(Rule::parameter, parameter)?;
        let mut value = ValueSyntax {
            name,
            is_input: rule == Rule::input,
            ty: self.optional_type(children)?.map(Box::new),
            formula: None,
            clauses: None,
        };
        if rule == Rule::function {
            value.clauses.get_or_insert_default().parameters = Some(parameters);
        }
        while let Some(pair) = children.any() {
            let slot = match pair.as_rule() {
                Rule::formula => {
                    value.formula = Some(self.formula(pair)?);
                    continue;
                }
                Rule::bound => {
                    let mut bound = self.children(pair);
                    let bound = (edge(&bound.next()?), self.formula(bound.next()?)?);
                    value.clauses.get_or_insert_default().bounds.push(bound);
                    continue;
                }
                Rule::start => &mut value.clauses.get_or_insert_default().start,
                _ => &mut value.clauses.get_or_insert_default().when,
            };
            let formula = self.inner_formula(pair)?;
            if let Some(first) = slot {
                return Err(error!(Duplicate, "`{}` says this twice", value.name.text)
                    .label(formula.span, "again here")
                    .label(first.span, "first here")
                    .help("Keep one. Two conditions can be joined with `and`."));
            }
            *slot = Some(formula);
        }
        Ok(value)
    }

    fn check(&self, children: &mut Children<'a>) -> Parsed<CheckSyntax> {
        let (kind, name) = (finding_kind(&children.next()?), self.name(children.next()?));
        let always = Expr::new(name.span, ExprKind::YesNo(true));
        Ok(CheckSyntax {
            kind,
            name,
            when: self.condition(children)?.unwrap_or(always),
            message: self.formula(children.next()?)?,
        })
    }

    fn condition(&self, children: &mut Children<'a>) -> Parsed<Option<Expr>> {
        children.optional(Rule::condition, |pair| self.inner_formula(pair))
    }

    fn sheet_line(&self, pair: Pair<'a>) -> Parsed<SheetLineSyntax> {
        let children = &mut self.children(pair);
        let text = |label| self.plain_text(self.children(label).next()?);
        let label = children.optional(Rule::label, text)?;
        let formula = self.formula(children.next()?)?;
        let written = (formula.span.start - self.span.start) as usize
            ..(formula.span.end - self.span.start) as usize;
        let written = single_spaced(&self.text[written]);
        Ok(SheetLineSyntax {
            label,
            written: written.into(),
            formula,
            limit: self.optional_formula(children)?,
        })
    }

    fn show(&self, children: &mut Children<'a>) -> Parsed<ShowSyntax> {
        let style = |pair: Pair<'a>| {
            let (span, first) = (self.span(&pair), pair.into_inner().next());
            let inner = self.children(pair).next()?;
            let style = match first.map(|first| first.as_rule()) {
                Some(Rule::step) => {
                    let step = self.quantity(inner)?;
                    StyleSyntax::Step(step.amount, -libm::log10(step.precision).round() as usize)
                }
                Some(Rule::k_unit) => StyleSyntax::Unit(self.unit(inner)?),
                _ => StyleSyntax::Named(self.unit(inner)?),
            };
            Ok((style, span))
        };
        Ok(ShowSyntax {
            unit: children.optional(Rule::unit, |unit| self.unit(unit))?,
            targets: children.many(Rule::target, |target| self.term_with_suffixes(target))?,
            styles: children.many(Rule::style, style)?,
        })
    }

    fn expectation(&self, children: &mut Children<'a>) -> Parsed<Expectation> {
        let printed = |pair| {
            let children = &mut self.children(pair);
            Ok(Printed {
                figure: self.optional_formula(children)?,
                reason: self.plain_text(children.next()?)?,
            })
        };
        Ok(Expectation {
            actual: self.formula(children.next()?)?,
            about: children.take(Rule::k_about).is_some(),
            expected: self.optional_formula(children)?,
            printed: children.optional(Rule::printed, printed)?,
        })
    }

    fn names(&self, children: &mut Children<'a>) -> Vec<Name> {
        std::iter::from_fn(|| children.any())
            .map(|pair| self.name(pair))
            .collect()
    }

    fn optional_text(&self, children: &mut Children<'a>) -> Parsed<Option<Name>> {
        children.optional(Rule::text, |pair| self.plain_text(pair))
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
