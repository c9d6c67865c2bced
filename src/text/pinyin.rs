//! How Chinese words are typed on a Latin keyboard.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use pinyin::ToPinyinMulti;

/// Every toneless reading of a character, with `v` for ü.
pub(crate) fn readings(c: char) -> impl Iterator<Item = &'static str> {
    c.to_pinyin_multi().into_iter().flatten().map(|reading| match reading.plain() {
        "lü" => "lv",
        "nü" => "nv",
        "lüe" => "lve",
        "nüe" => "nve",
        plain => plain,
    })
}

const COMMON: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

#[derive(Default)]
struct Tables {
    by_syllable: foldhash::HashMap<&'static str, Vec<char>>,
    /// By common character: a bit for each letter that starts one of its readings.
    first_letters: Vec<u32>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables::default();
    for c in COMMON {
        readings(c).for_each(|reading| tables.by_syllable.entry(reading).or_default().push(c));
        tables.first_letters.push(readings(c).fold(0, |letters, reading| letters | letter_bit(reading.as_bytes()[0])));
    }
    tables.by_syllable.values_mut().for_each(Vec::dedup);
    tables
});

fn letter_bit(letter: u8) -> u32 {
    1 << (letter % 32)
}

/// The characters that have a reading, ascending.
pub(crate) fn characters(syllable: &str) -> &'static [char] {
    TABLES.by_syllable.get(syllable.replace("lue", "lve").replace("nue", "nve").as_str()).map_or(&[], Vec::as_slice)
}

/// False only if no reading of the character starts like the letters. Far quicker than `read`.
pub(crate) fn may_start(c: char, typed: &str) -> bool {
    let letters = TABLES.first_letters.get((c as usize).wrapping_sub(*COMMON.start() as usize));
    typed.bytes().next().is_some_and(|first| letters.is_none_or(|letters| letters & letter_bit(first) != 0))
}

const INITIALS: [&str; 23] = [
    "zh", "ch", "sh", "b", "p", "m", "f", "d", "t", "n", "l", "g", "k", "h", "j", "q", "x", "r", "z", "c", "s", "y",
    "w",
];
const FINALS: [&str; 35] = [
    "a", "o", "e", "i", "u", "v", "ai", "ei", "ui", "ao", "ou", "iu", "ie", "ue", "ve", "er", "an", "en", "in", "un",
    "ang", "eng", "ing", "ong", "ia", "iao", "ian", "iang", "iong", "ua", "uo", "uai", "uan", "uang", "ueng",
];

/// What is left of the letters after each way to start a syllable.
fn after_initial(typed: &str) -> impl Iterator<Item = &str> {
    let bare = typed.starts_with(['a', 'o', 'e']).then_some(typed);
    INITIALS.iter().filter_map(|initial| typed.strip_prefix(initial)).chain(bare)
}

/// Whether the letters have the shape of one syllable.
pub(crate) fn is_syllable(typed: &str) -> bool {
    after_initial(typed).any(|rest| FINALS.contains(&rest))
}

/// Whether the letters have the shape of two or more syllables, the last perhaps unfinished.
/// This spares most English words the tables.
pub(crate) fn looks_like_pinyin(typed: &str, is_unfinished: bool) -> bool {
    // The most syllables that end at each offset.
    let mut syllables = vec![None; typed.len() + 1];
    syllables[0] = Some(0);
    for at in 0..typed.len() {
        let Some(count) = syllables[at] else { continue };
        if is_unfinished && count > 0 && INITIALS.iter().any(|initial| initial.starts_with(&typed[at..])) {
            return true;
        }
        for rest in after_initial(&typed[at..]) {
            for last in FINALS {
                if rest.starts_with(last) || is_unfinished && last.starts_with(rest) {
                    let end = (typed.len() - rest.len() + last.len()).min(typed.len());
                    syllables[end] = syllables[end].max(Some(count + 1));
                }
            }
        }
    }
    syllables[typed.len()] >= Some(2)
}

/// How a word answers typed letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    /// The letters end inside the word, after its first character.
    Begun,
    /// The word takes this many of the letters.
    Whole(usize),
}

/// The reading of `word` that takes most of `typed`.
pub(crate) fn read(word: &str, typed: &str) -> Option<Reading> {
    fn from(word: &str, typed: &str, used: usize) -> Option<Reading> {
        let mut rest = word.chars();
        let Some(c) = rest.next() else { return Some(Reading::Whole(used)) };
        let left = &typed[used..];
        let mut tried = "";
        let attempt = |reading: &'static str| {
            // People type lue and nue for lüe and nüe.
            let is_typed =
                left.starts_with(reading) || reading.ends_with("ve") && left.starts_with(&reading.replace('v', "u"));
            if is_typed {
                // Readings that differ only in tone follow each other.
                if std::mem::replace(&mut tried, reading) == reading {
                    return None;
                }
                let begun = (used > 0 && used + reading.len() == typed.len()).then_some(Reading::Begun);
                from(rest.as_str(), typed, used + reading.len()).or(begun)
            } else {
                (used > 0 && !left.is_empty() && reading.starts_with(left)).then_some(Reading::Begun)
            }
        };
        readings(c).filter_map(attempt).max_by_key(|reading| match reading {
            Reading::Whole(end) => (*end == typed.len(), false, *end),
            Reading::Begun => (false, true, 0),
        })
    }
    from(word, typed, 0)
}
