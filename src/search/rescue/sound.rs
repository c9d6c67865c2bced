//! The folder's Chinese words, found by how they sound.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::guesses::{GUESSES, Guesses, commonest, first_few};
use crate::error::Checked;
use crate::index::Field;
use crate::search::matching::Searcher;
use crate::search::pattern::Pattern;
use crate::text::is_function_word;
use crate::text::pinyin::{self, Reading};

/// Spares a folder with no Chinese the pinyin tables.
pub(super) fn has_chinese(searcher: Searcher) -> Checked<bool> {
    for part in searcher.parts() {
        for field in [Field::Vector, Field::Label] {
            if part.segment.table(field).last_initial()? >= Some('\u{4E00}') {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The folder's Chinese words that start the typed letters, by how they answer them.
fn words_starting<'a>(searcher: Searcher<'a>, typed: &str) -> Checked<BTreeMap<Reading, BTreeSet<&'a str>>> {
    let (mut words, mut seen) = (BTreeMap::<_, BTreeSet<_>>::new(), HashSet::default());
    for end in (1..=typed.len().min(6)).filter(|end| pinyin::is_syllable(&typed[..*end])) {
        let (characters, rest) = (pinyin::characters(&typed[..end]), &typed[end..]);
        let parts = searcher.parts().iter();
        for table in parts.flat_map(|part| [Field::Vector, Field::Label].map(|field| part.segment.table(field))) {
            for ordinal in table.with_initials(characters)? {
                let word = table.key(ordinal)?;
                if word.chars().nth(1).is_none_or(|second| pinyin::may_start(second, rest))
                    && seen.insert(word)
                    && let Some(reading) = pinyin::read(word, typed)
                {
                    words.entry(reading).or_default().insert(word);
                }
            }
        }
    }
    Ok(words)
}

fn as_words<'a>(words: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = (String, Pattern)> {
    words.into_iter().map(|word| (word.into(), Pattern::Word(word.into())))
}

/// What the letters spell: one word, or with `may_join` several in a row.
pub(super) fn spelled(searcher: Searcher, typed: &str, is_open: bool, may_join: bool) -> Checked<Guesses> {
    if !(pinyin::looks_like_pinyin(typed, is_open) || may_join && pinyin::is_syllable(typed)) {
        return Ok(Vec::new());
    }
    // Each list holds the guesses for one word.
    let (mut rest, mut row) = (typed, Vec::<Guesses>::new());
    while !rest.is_empty() && row.len() < 8 {
        let mut words = words_starting(searcher, rest)?;
        let mut last = commonest(searcher, as_words(words.remove(&Reading::Whole(rest.len())).unwrap_or_default()))?;
        last.retain(|(word, _)| may_join || word.chars().count() > 1 && !is_function_word(word));
        let begun = words.remove(&Reading::Begun).filter(|_| is_open && last.len() < GUESSES);
        last.extend(commonest(searcher, as_words(begun.unwrap_or_default()))?);
        if !last.is_empty() {
            row.push(first_few(last));
            rest = "";
            break;
        }
        // The longest word after which the letters still read as pinyin.
        let mut longest = None;
        for (reading, words) in words.into_iter().rev().filter(|_| may_join) {
            let Reading::Whole(end) = reading else { continue };
            let guesses = commonest(searcher, as_words(words))?;
            if !guesses.is_empty() && pinyin::looks_like_pinyin(&format!("ba{}", &rest[end..]), is_open) {
                longest = Some((end, guesses));
                break;
            }
        }
        let Some((end, guesses)) = longest else { break };
        row.push(first_few(guesses));
        rest = &rest[end..];
    }
    // The first letters of a next word say too little to guess it.
    let is_spent = rest.is_empty() || is_open && !pinyin::looks_like_pinyin(rest, false);
    match row.len() {
        _ if !is_spent => Ok(Vec::new()),
        0 | 1 => Ok(row.pop().unwrap_or_default()),
        // A row of single characters can be made of nearly any letters.
        _ if row.iter().all(|guesses| guesses[0].0.chars().count() == 1) && row.len() > 2 => Ok(Vec::new()),
        _ => joined(searcher, &row),
    }
}

/// The guesses that stand side by side in some document; failing that, all the words anywhere in one.
fn joined(searcher: Searcher, row: &[Guesses]) -> Checked<Guesses> {
    let mut texts = vec![String::new()];
    for guesses in row {
        let longer = texts.iter().flat_map(|text| guesses.iter().map(move |(word, _)| format!("{text}{word}")));
        let together = first_few(commonest(searcher, longer.map(|text| (text.clone(), Pattern::characters(&text))))?);
        texts = together.into_iter().map(|(text, _)| text).collect();
    }
    if !texts.is_empty() {
        return Ok(texts.into_iter().map(|text| (text.clone(), Pattern::characters(&text))).collect());
    }
    let real_words: Vec<_> = row.iter().filter(|guesses| guesses[0].0.chars().count() > 1).collect();
    if 2 * real_words.len() <= row.len() {
        return Ok(Vec::new());
    }
    let label = real_words.iter().map(|guesses| guesses[0].0.as_str()).collect::<Vec<_>>().join(" ");
    let all =
        real_words.iter().map(|guesses| Pattern::any(guesses.iter().map(|(_, pattern)| pattern.clone()).collect()));
    commonest(searcher, [(label, Pattern::All(all.collect()))])
}

/// Words that sound like characters which stand together nowhere. Unless those are the whole
/// query, the word must share a character with them.
pub(super) fn homophones(searcher: Searcher, typed: &str, is_whole_query: bool) -> Checked<Guesses> {
    let length = typed.chars().count();
    if !(2..=4).contains(&length) || !searcher.matches(&Pattern::characters(typed))?.is_empty() {
        return Ok(Vec::new());
    }
    let mut spellings = vec![String::new()];
    for c in typed.chars() {
        let readings: Vec<_> = pinyin::readings(c).take(2).collect();
        spellings = spellings
            .iter()
            .flat_map(|start| readings.iter().map(move |reading| format!("{start}{reading}")))
            .collect();
        spellings.dedup();
    }
    let mut words = BTreeSet::new();
    for spelling in spellings.iter().take(4) {
        words.extend(words_starting(searcher, spelling)?.remove(&Reading::Whole(spelling.len())).unwrap_or_default());
    }
    let guesses = commonest(searcher, as_words(words.into_iter().filter(|word| word.chars().count() == length)))?;
    let (sharing, others): (Guesses, _) =
        guesses.into_iter().partition(|(word, _)| word.chars().zip(typed.chars()).any(|(a, b)| a == b));
    Ok(first_few(if sharing.is_empty() && is_whole_query { others } else { sharing }))
}
