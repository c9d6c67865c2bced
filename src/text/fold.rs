//! One spelling for the forms that people take for the same: case, accents, width and script.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

use foldhash::HashMap;
use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

const COMMON_HAN: std::ops::RangeInclusive<char> = '\u{3400}'..='\u{9FFF}';

/// Unicode's tables take longer than all the rest of indexing a word, so each thread keeps their answers.
const REMEMBERED_WORDS: usize = 28_000;
const LONGEST_REMEMBERED: usize = 64;

/// `char::is_alphanumeric`, which searches a table for all but ASCII.
pub(super) fn is_alphanumeric(c: char) -> bool {
    static KNOWN: [AtomicU8; 0x10000] = [const { AtomicU8::new(0) }; _];
    let Some(known) = KNOWN.get(c as usize) else { return c.is_alphanumeric() };
    if known.load(Relaxed) == 0 {
        known.store(1 + u8::from(c.is_alphanumeric()), Relaxed);
    }
    known.load(Relaxed) == 2
}

pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{2E80}'..='\u{2FDF}' | '\u{20000}'..='\u{323AF}' | '〇' | '々')
}

/// A script other than Han whose words are found inside a run of characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Hiragana,
    Katakana,
    Hangul,
    SouthEastAsian,
}

pub(super) fn script(c: char) -> Option<Script> {
    match c {
        '\u{3041}'..='\u{3096}' | 'ゝ' | 'ゞ' => Some(Script::Hiragana),
        '\u{30A1}'..='\u{30FA}' | '\u{30FC}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9D}' => Some(Script::Katakana),
        '\u{AC00}'..='\u{D7A3}' | '\u{1100}'..='\u{11FF}' | '\u{3131}'..='\u{318E}' => Some(Script::Hangul),
        '\u{0E01}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17D3}' => Some(Script::SouthEastAsian),
        _ => None,
    }
}

/// Whether the character is indexed on its own.
pub(crate) fn is_unspaced(c: char) -> bool {
    is_han(c) || script(c).is_some()
}

/// The simplified form. It ignores context, so that any part of a text folds as it does in the whole.
#[inline]
pub(super) fn fold_han(c: char) -> char {
    static KNOWN: [AtomicU16; 0xA000 - 0x3400] = [const { AtomicU16::new(0) }; _];
    let Some(known) = KNOWN.get((c as usize).wrapping_sub(0x3400)) else { return fold_han_by_tables(c) };
    if known.load(Relaxed) == 0 {
        known.store(fold_han_by_tables(c) as u16, Relaxed);
    }
    char::from_u32(known.load(Relaxed).into()).unwrap_or(c)
}

/// A common character stays a common one.
#[cold]
fn fold_han_by_tables(c: char) -> char {
    let simplify = |c: char| match c {
        // The table converts this one only in context, though it is by far the commonest.
        '著' => '着',
        _ => fast2s::convert(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c),
    };
    if !COMMON_HAN.contains(&c) {
        // Radicals and compatibility forms, which PDFs are full of, stand for ordinary characters.
        let ordinary = ComposingNormalizer::new_nfkc().normalize_iter([c].into_iter()).next().unwrap_or(c);
        return if COMMON_HAN.contains(&ordinary) { fold_han(ordinary) } else { ordinary };
    }
    Some(simplify(simplify(c))).filter(|simple| COMMON_HAN.contains(simple)).unwrap_or(c)
}

/// Appends the folded form of `text`.
pub(super) fn fold_into(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        return out[start..].make_ascii_lowercase();
    }
    if text.chars().all(|c| c.is_ascii() || is_han(c)) {
        return out.extend(text.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { fold_han(c) }));
    }
    thread_local!(static KNOWN: RefCell<HashMap<Box<str>, Box<str>>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if let Some(folded) = known.get(text) {
            return out.push_str(folded);
        }
        let folded = fold_by_tables(text);
        out.push_str(&folded);
        if known.len() == REMEMBERED_WORDS {
            known.clear();
        }
        known.extend((text.len() <= LONGEST_REMEMBERED).then(|| (text.into(), folded.into())));
    })
}

fn fold_by_tables(text: &str) -> String {
    let apart = DecomposingNormalizer::new_nfkd().normalize(text);
    let mut bare = String::with_capacity(apart.len());
    for c in CaseMapper::new().fold_string(&apart).chars() {
        match c {
            // Only the accents of Latin, Greek and Cyrillic: the marks of other scripts spell the word.
            '\u{0300}'..='\u{036F}' => {}
            _ if is_invisible(c) => {}
            '’' => bare.push('\''),
            'ø' => bare.push('o'),
            'ł' => bare.push('l'),
            'đ' => bare.push('d'),
            'ı' => bare.push('i'),
            'æ' => bare.push_str("ae"),
            'œ' => bare.push_str("oe"),
            _ if is_han(c) => bare.push(fold_han(c)),
            _ => bare.push(c),
        }
    }
    ComposingNormalizer::new_nfc().normalize(&bare).into_owned()
}

pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::new();
    fold_into(text, &mut folded);
    folded
}

/// Soft hyphens, joiners and variation selectors, which do not interrupt a word.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' | '\u{FE00}'..='\u{FE0F}')
}
