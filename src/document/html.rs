//! Web pages. Only the tokenizer is used: a tree adds nothing to the text, and building one takes
//! quadratic time on deeply nested tags.

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};

use super::plain::{self, push_text};
use super::{Document, Link, Meta, Origins, tidy_title};
use crate::text::{Role, Span};

pub(super) fn parse(source: &str) -> Document {
    let input = BufferQueue::default();
    input.push_back(source.into());
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    // The sink never pauses for a script, so one call reads everything.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    let mut page = tokenizer.sink.0.into_inner();
    // Link targets follow the text, where they are searched and no more.
    for (target, line) in page.targets {
        page.text.push('\n');
        page.lines.push((page.text.len() as u32, line));
        page.text.push_str(&target);
        page.links.extend(Link::new(&target, false));
    }
    let marked = plain::finish(page.text, page.spans);
    let heading = marked.blocks().find(|block| block[0].role == Role::Heading);
    let title = heading
        .map(|block| marked.readable(block[0].start as usize..block[block.len() - 1].end as usize, &mut Vec::new()));
    let meta = Meta {
        title: title.as_deref().and_then(tidy_title),
        links: page.links,
        origins: Origins::Lines(page.lines),
        ..Meta::default()
    };
    Document { marked, meta }
}

#[derive(Default)]
struct Sink(RefCell<Page>);

#[derive(Default)]
struct Page {
    text: String,
    spans: Vec<Span>,
    lines: Vec<(u32, u32)>,
    targets: Vec<(String, u32)>,
    links: Vec<Link>,
    /// The role of text, when it is not prose.
    role: Option<Role>,
    is_in_block: bool,
    is_hidden: bool,
    needs_space: bool,
}

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<()> {
        let mut page = self.0.borrow_mut();
        match token {
            Token::TagToken(tag) => {
                return page.tag(&tag, line as u32).map_or(TokenSinkResult::Continue, TokenSinkResult::RawData);
            }
            Token::CharacterTokens(text) if !page.is_hidden => page.characters(&text, line as u32),
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

impl Page {
    /// Says how to read on, after a tag whose content is not markup.
    fn tag(&mut self, tag: &Tag, line: u32) -> Option<RawKind> {
        let opens = tag.kind == TagKind::StartTag && !tag.self_closing;
        let attribute = |name: &str| tag.attrs.iter().find(|a| &*a.name.local == name).map(|a| a.value.to_string());
        match &*tag.name {
            "script" | "style" | "noscript" | "iframe" | "noembed" => {
                self.is_hidden = opens;
                return opens.then_some(if &*tag.name == "script" { RawKind::ScriptData } else { RawKind::Rawtext });
            }
            "title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                (self.role, self.is_in_block) = (opens.then_some(Role::Heading), false);
                return (opens && &*tag.name == "title").then_some(RawKind::Rcdata);
            }
            "pre" => (self.role, self.is_in_block) = (opens.then_some(Role::Code), false),
            "a" => self
                .targets
                .extend(attribute("href").filter(|target| !target.starts_with('#')).map(|target| (target, line))),
            "img" => self.characters(&format!(" {} ", attribute("alt").unwrap_or_default()), line),
            "br" | "td" | "th" | "rt" => self.characters(if self.role == Some(Role::Code) { "\n" } else { " " }, line),
            "abbr" | "b" | "bdi" | "big" | "cite" | "code" | "del" | "em" | "font" | "i" | "ins" | "kbd" | "mark"
            | "q" | "ruby" | "s" | "samp" | "small" | "span" | "strong" | "sub" | "sup" | "time" | "tt" | "u"
            | "var" | "wbr" => {}
            _ => self.is_in_block = false,
        }
        None
    }

    fn characters(&mut self, text: &str, line: u32) {
        let is_code = self.role == Some(Role::Code);
        for (index, word) in text.split(|c: char| !is_code && c.is_ascii_whitespace()).enumerate() {
            self.needs_space |= index > 0;
            if word.is_empty() {
                continue;
            }
            let opens_block = !std::mem::replace(&mut self.is_in_block, true);
            if opens_block && !self.text.is_empty() {
                self.text.push_str("\n\n");
            }
            let start = self.text.len();
            if std::mem::take(&mut self.needs_space) && !opens_block {
                // A line end stays one, so that wrapped Chinese joins up again.
                let is_wrap = self.lines.last().is_some_and(|(_, last)| *last != line) && !word.is_ascii();
                self.text.push(if is_wrap { '\n' } else { ' ' });
            }
            if self.lines.last().is_none_or(|(_, last)| *last != line) {
                self.lines.push((self.text.len() as u32, line));
            }
            self.text.push_str(word);
            push_text(&mut self.spans, start..self.text.len(), self.role.unwrap_or(Role::Prose), opens_block);
        }
    }
}
