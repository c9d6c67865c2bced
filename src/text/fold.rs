//! One spelling for the forms that people take for the same: case, accents, width and script.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

const COMMON_HAN: std::ops::RangeInclusive<char> = '\u{3400}'..='\u{9FFF}';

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
pub(super) fn fold_han(c: char) -> char {
    static KNOWN: [AtomicU16; 0xA000 - 0x3400] = [const { AtomicU16::new(0) }; _];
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
    let known = &KNOWN[c as usize - 0x3400];
    if known.load(Relaxed) == 0 {
        let simple = Some(simplify(simplify(c))).filter(|simple| COMMON_HAN.contains(simple)).unwrap_or(c);
        known.store(simple as u16, Relaxed);
    }
    char::from_u32(known.load(Relaxed).into()).unwrap_or(c)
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
    out.push_str(&ComposingNormalizer::new_nfc().normalize(&bare));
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
