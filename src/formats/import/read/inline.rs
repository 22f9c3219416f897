//! Finds the text and the links of a Markdown cell or line, Obsidian's included.

use super::html_text::ShownText;
use super::pointers;
use crate::formats::import::raw::{LinkKind, RawLink};
use crate::language::source::words::fold;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use std::ops::Range;

pub struct InlineText<'m> {
    source: &'m str,
    /// The name of the file, which a link to one of its own headings leaves out.
    note: &'m str,
    shown: ShownText,
    links: Vec<RawLink>,
    /// Where each link's words are in the text.
    linked: Vec<Range<usize>>,
    /// For each emphasis that is open, the stars to put back because they only multiply.
    stars: Vec<&'static str>,
    pub has_picture: bool,
}

/// Gives the address of a note, or of a heading or a `^block` in it.
pub fn address(note: &str, part: &str) -> String {
    format!("note {}#{}", fold(note), fold(&part.replace('-', " ")))
}

impl<'m> InlineText<'m> {
    pub fn new(source: &'m str, note: &'m str) -> InlineText<'m> {
        InlineText {
            source,
            note,
            shown: ShownText::default(),
            links: Vec::new(),
            linked: Vec::new(),
            stars: Vec::new(),
            has_picture: false,
        }
    }

    pub fn add(&mut self, event: &Event, at: &Range<usize>) {
        match event {
            Event::Text(text) => self.shown.add_text(text),
            Event::Code(code) => match code.strip_prefix("dice:") {
                Some(roll) => self.add_roll(roll.trim()),
                None => self.shown.add_text(code),
            },
            Event::InlineHtml(tag) if ShownText::is_formatting(tag) => self.shown.add_html(tag),
            Event::InlineHtml(text) => self.shown.add_text(text),
            Event::SoftBreak | Event::HardBreak => self.shown.add_text(" "),
            // Markdown would show `1d6*10+1d6*2` without its stars, and with some of it in italics.
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let follows_operand =
                    self.source[..at.start].ends_with(|c: char| c.is_alphanumeric() || c == ')');
                let stars = if *tag == Tag::Strong { "**" } else { "*" };
                let stars = if follows_operand { stars } else { "" };
                self.shown.add_text(stars);
                self.stars.push(stars);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                self.shown.add_text(self.stars.pop().unwrap_or(""));
            }
            Event::Start(Tag::Link { dest_url, .. })
            | Event::Start(Tag::Image {
                dest_url,
                link_type: LinkType::WikiLink { .. },
                ..
            }) => {
                self.open_link(dest_url, LinkKind::Alone);
            }
            Event::Start(Tag::Image { .. }) => self.has_picture = true,
            Event::End(TagEnd::Link | TagEnd::Image) => self.close_link(),
            _ => {}
        }
    }

    /// Reads what Obsidian's Dice Roller takes: dice, or a table's link after an optional count.
    fn add_roll(&mut self, roll: &str) {
        let parts = roll
            .strip_suffix("]]")
            .and_then(|rest| rest.split_once("[["));
        let count = |count: &str| {
            if count.is_empty() {
                Some(1)
            } else {
                count.parse::<u8>().ok()
            }
        };
        let Some((target, Some(count @ 1..))) = parts.map(|(times, target)| (target, count(times)))
        else {
            return self.shown.add_text(roll);
        };
        self.open_link(target, LinkKind::Roll);
        self.shown
            .add_text(target.rsplit(['#', '^']).next().unwrap_or(target));
        self.close_link();
        let again = self.links.last().cloned().into_iter().cycle();
        self.links.extend(again.take(usize::from(count) - 1));
    }

    fn open_link(&mut self, target: &str, kind: LinkKind) {
        let target = target.trim_end_matches('\\').replace("%20", " ");
        let (file, part) = target.split_at(target.find(['#', '^']).unwrap_or(target.len()));
        let file = file.rsplit('/').next().unwrap_or(file);
        let file = file.strip_suffix(".md").unwrap_or(file);
        let note = if file.is_empty() { self.note } else { file };
        let part = part.rsplit('#').next().unwrap_or(part);
        let mut addresses = vec![address(note, part)];
        addresses.extend(part.is_empty().then(|| pointers::by_title(note)));
        addresses.retain(|_| !target.contains("://"));
        self.linked.push(self.shown.text.len()..usize::MAX);
        self.links.push(RawLink {
            column: 0,
            label: String::new(),
            addresses,
            kind,
        });
    }

    fn close_link(&mut self) {
        if let Some((words, link)) = self.linked.last_mut().zip(self.links.last_mut())
            && words.end == usize::MAX
        {
            words.end = self.shown.text.len();
            link.label = self.shown.text[words.clone()].trim().to_owned();
        }
    }

    /// Gives the text so far and its links, and starts afresh.
    pub fn take(&mut self) -> (String, Vec<RawLink>) {
        let (mut around, mut done) = (String::new(), 0);
        for words in self.linked.drain(..) {
            around += self.shown.text.get(done..words.start).unwrap_or("");
            done = words.end;
        }
        if !self.links.is_empty() {
            around += self.shown.text.get(done..).unwrap_or("");
        }
        let links = pointers::settle(std::mem::take(&mut self.links), &around);
        (
            std::mem::take(&mut self.shown).text.trim().to_owned(),
            links,
        )
    }
}
