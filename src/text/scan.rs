//! Text to tokens: words of spaced scripts, and single characters of unspaced ones.

use icu_normalizer::properties::CanonicalCombiningClassMap;

use super::fold::{Script, fold_han, fold_into, is_alphanumeric, is_han, is_invisible, script};
use super::span::{Role, Span};

/// A longer word is a hash or data. Its start is kept, so that it can still be found.
const LONGEST_WORD: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// A part of the word before, as `Total` is of `parseTotal`. It shares that word's position.
    Part,
    Han(char),
    Letter(Script),
    Emoji,
}

/// What lies between a token and the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    /// Nothing, or inline markup.
    Joined,
    Wrap,
    Space,
    Punctuation,
    Block,
}

impl Step {
    /// Neighbours stand two positions apart. Punctuation adds one, which keeps 乐观。锁 from
    /// matching 乐观锁 and yet tells "be, or" from "be it or".
    pub const NEXT: u32 = 2;
    pub const PAST_PUNCTUATION: u32 = 3;

    pub fn distance(self) -> u32 {
        match self {
            Self::Joined | Self::Wrap | Self::Space => Self::NEXT,
            Self::Punctuation => Self::PAST_PUNCTUATION,
            Self::Block => 5 * Self::NEXT,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    /// Folded.
    pub text: &'a str,
    pub kind: Kind,
    /// The bytes as written.
    pub start: usize,
    pub end: usize,
    pub step: Step,
    pub role: Role,
}

impl Token<'_> {
    /// How many positions this token stands after the one before.
    pub fn distance(&self) -> u32 {
        if self.kind == Kind::Part { 0 } else { self.step.distance() }
    }
}

/// Emits the tokens of the spans in order, and then, if asked, those of the asides between them.
pub(crate) fn scan(text: &str, spans: &[Span], with_asides: bool, emit: &mut impl FnMut(Token)) {
    let mut scanner = Scanner { text, folded: String::new(), step: Step::Block };
    let mut previous_end = spans.first().map_or(0, |first| first.start as usize);
    for span in spans {
        if span.opens_block {
            scanner.step = Step::Block;
        } else if text[previous_end..span.start as usize].contains('\n') {
            scanner.step = scanner.step.max(Step::Wrap);
        }
        if span.role != Role::Data {
            scanner.run(span.start as usize, span.end as usize, span.role, emit);
        }
        previous_end = span.end as usize;
    }
    if with_asides {
        let starts = [0].into_iter().chain(spans.iter().map(|span| span.end as usize));
        for (start, end) in starts.zip(spans.iter().map(|span| span.start as usize).chain([text.len()])) {
            scanner.step = Step::Block;
            scanner.run(start, end, Role::Aside, emit);
        }
    }
}

/// Emits the tokens of text that has no markup.
pub(crate) fn scan_plain(text: &str, emit: &mut impl FnMut(Token)) {
    Scanner { text, folded: String::new(), step: Step::Block }.run(0, text.len(), Role::Prose, emit);
}

struct Scanner<'a> {
    text: &'a str,
    folded: String,
    step: Step,
}

impl Scanner<'_> {
    fn run(&mut self, mut at: usize, end: usize, role: Role, emit: &mut impl FnMut(Token)) {
        let text = &self.text[..end];
        while let Some(c) = text[at..].chars().next() {
            let start = at;
            if let Some(length) = plain_word(&text.as_bytes()[at..]) {
                at += length;
                emit(Token { text: &text[start..at], kind: Kind::Word, start, end: at, step: self.step, role });
                let is_space_next = text.as_bytes()[at] == b' ';
                self.step = if is_space_next { Step::Space } else { Step::Joined };
                at += usize::from(is_space_next);
                continue;
            }
            at += c.len_utf8();
            let kind = if c.is_ascii_alphanumeric() {
                Kind::Word
            } else if c.is_ascii() {
                at += if c == '\x1b' { escape_length(&text[at..]) } else { 0 };
                self.step = self.step.max(match c {
                    '\n' | '\r' => Step::Wrap,
                    ' ' | '\t' => Step::Space,
                    // Emphasis that Markdown's rules leave as it is beside Chinese punctuation.
                    '*' | '~' | '=' | '`' => Step::Space,
                    _ => Step::Punctuation,
                });
                continue;
            } else if is_han(c) {
                let (simple, mut bytes) = (fold_han(c), [0; 4]);
                let text = simple.encode_utf8(&mut bytes);
                emit(Token { text, kind: Kind::Han(simple), start, end: at, step: self.step, role });
                self.step = Step::Joined;
                continue;
            } else if matches!(c, '，' | '。' | '、') {
                self.step = self.step.max(Step::Punctuation);
                continue;
            } else if let Some(script) = script(c) {
                Kind::Letter(script)
            } else if is_alphanumeric(c) {
                Kind::Word
            } else if matches!(c, '\u{1F300}'..='\u{1FAFF}' | '\u{2600}'..='\u{27BF}' | '⭐') {
                Kind::Emoji
            } else {
                if !is_invisible(c) {
                    self.step = self.step.max(if c.is_whitespace() { Step::Space } else { Step::Punctuation });
                }
                continue;
            };
            at = match kind {
                Kind::Word => word_end(text, start),
                // Voicing marks and the jamo of one syllable compose with their letter.
                _ => text[at..].find(|c| !completes_letter(c)).map_or(end, |length| at + length),
            };
            self.emit(start, at, kind, role, emit);
            if kind == Kind::Word && at - start <= LONGEST_WORD {
                parts(&text.as_bytes()[start..at], |from, to| {
                    self.emit(start + from, start + to, Kind::Part, role, emit)
                });
            }
        }
    }

    fn emit(&mut self, start: usize, end: usize, kind: Kind, role: Role, emit: &mut impl FnMut(Token)) {
        let written = &self.text[start..end];
        let written = &written[..written.floor_char_boundary(4 * LONGEST_WORD)];
        let text = if written.bytes().all(|b| b.is_ascii() && !b.is_ascii_uppercase()) {
            written
        } else {
            self.folded.clear();
            fold_into(written, &mut self.folded);
            &self.folded
        };
        if !text.is_empty() {
            emit(Token {
                text: &text[..text.floor_char_boundary(LONGEST_WORD)],
                kind,
                start,
                end,
                step: self.step,
                role,
            });
            self.step = Step::Joined;
        }
    }
}

/// The length of a word of small ASCII letters that needs no second look, as most English does.
#[inline]
fn plain_word(bytes: &[u8]) -> Option<usize> {
    const EACH: u128 = u128::MAX / 0xFF;
    if !bytes[0].is_ascii_lowercase() {
        return None;
    }
    // Sixteen bytes at once, since a loop would mispredict the end of every word.
    let all = u128::from_le_bytes(*bytes.first_chunk()?);
    let at_least = |least: u8| (all & (0x7F * EACH)) + u128::from(0x80 - least) * EACH;
    let length = ((!at_least(b'a') | at_least(b'z' + 1) | all) & (0x80 * EACH)).trailing_zeros() as usize / 8;
    let next = *bytes.get(length)?;
    (next.is_ascii() && !next.is_ascii_alphanumeric() && !b"'+#".contains(&next)).then_some(length)
}

/// The rest of a colour code in a saved log, whose digits would otherwise stick to the next word.
fn escape_length(after: &str) -> usize {
    let Some(parameters) = after.strip_prefix('[') else { return 0 };
    let length = parameters.bytes().take_while(|b| b.is_ascii_digit() || *b == b';').count();
    if parameters[length..].starts_with(|c: char| c.is_ascii_alphabetic()) { length + 2 } else { 0 }
}

fn completes_letter(c: char) -> bool {
    matches!(c, '\u{3099}' | '\u{309A}' | '\u{FF9E}' | '\u{FF9F}' | '\u{1160}'..='\u{11FF}')
}

fn word_end(text: &str, mut at: usize) -> usize {
    let start = at;
    loop {
        at += text.as_bytes()[at..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
        let mut rest = text[at..].chars();
        let continues = match rest.next() {
            Some('\'' | '’') => {
                let ending = rest.as_str().bytes().take_while(u8::is_ascii_alphanumeric).take(3).count();
                ["s", "t", "d", "m", "re", "ve", "ll"].iter().any(|e| e.eq_ignore_ascii_case(&rest.as_str()[..ending]))
            }
            Some(c) if !c.is_ascii() && !is_han(c) && script(c).is_none() => {
                is_alphanumeric(c)
                    || is_invisible(c) && c != '\u{200B}'
                    || CanonicalCombiningClassMap::new().get_u8(c) != 0
            }
            _ => false,
        };
        if !continues {
            break;
        }
        at = text.len() - rest.as_str().len();
    }
    // C++, C# and F# are not C and F; i++ and a+b are.
    let suffix = match &text.as_bytes()[start..at] {
        [b'c' | b'C' | b'g' | b'G'] if text[at..].starts_with("++") => 2,
        [b'c' | b'C' | b'f' | b'F'] if text[at..].starts_with('#') => 1,
        _ => 0,
    };
    at + suffix
}

/// The parts of `parseHTTPHeader` or `sha256`. A word of one part has none.
fn parts(word: &[u8], mut emit: impl FnMut(usize, usize)) {
    if word[1..].iter().all(u8::is_ascii_lowercase) || !word.iter().all(u8::is_ascii_alphanumeric) {
        return;
    }
    let changes_to_digit = |i: usize| word[i - 1].is_ascii_digit() != word[i].is_ascii_digit();
    // Letters and digits that keep changing places are a hash.
    if (1..word.len()).filter(|&i| changes_to_digit(i)).count() > 2 {
        return;
    }
    let starts_part = |&i: &usize| {
        let starts_word = word[i - 1].is_ascii_lowercase()
            || word.get(i + 1).is_some_and(u8::is_ascii_lowercase) && i + 2 < word.len();
        changes_to_digit(i) || word[i].is_ascii_uppercase() && starts_word
    };
    let mut start = 0;
    for end in (1..word.len()).filter(starts_part).chain([word.len()]) {
        if (2..word.len()).contains(&(end - start)) {
            emit(start, end);
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_word_ends_where_the_careful_scan_ends_it() {
        // Each range's ends and their neighbours, and whatever may continue a word.
        let others: Vec<_> = "`{AZ09@[ \n.'’+#_é\u{301}\u{AD}中\u{7F}".chars().collect();
        let (mut random, mut taken) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..20_000 {
            let mut pick = || if random.usize(..8) > 0 { random.lowercase() } else { *random.choice(&others).unwrap() };
            let text: String = std::iter::repeat_with(&mut pick).take(20).collect();
            if let Some(length) = plain_word(text.as_bytes()) {
                assert!(text[..length].bytes().all(|b| b.is_ascii_lowercase()), "{text:?}");
                assert_eq!(length, word_end(&text, 0), "{text:?}");
                taken += 1;
            }
        }
        assert!(taken > 2000, "only {taken} words took the short way");
    }
}
