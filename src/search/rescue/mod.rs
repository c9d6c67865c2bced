//! What the user may have meant: near spellings, pinyin, homophones and synonyms.

mod guesses;
mod sound;
mod spelling;

use std::ops::Range;

use serde::Serialize;

use super::matching::Searcher;
use super::pattern::Pattern;
use super::units::{Unit, phrase};
use crate::error::Checked;
use crate::text::{is_han, pinyin};
use guesses::{Guesses, commonest};
use sound::{has_chinese, homophones, spelled};
use spelling::near_spellings;

/// A longer run of Chinese is a sentence, in which a homophone is as likely to be chance.
const LONGEST_MISTYPED_RUN: usize = 8;

/// Words that were searched for in addition to what was typed. Their hits rank below literal ones.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rescue {
    /// The part of the query, folded.
    pub typed: String,
    /// The folder's words that stand in for it.
    pub found: Vec<String>,
    /// How they were arrived at.
    pub kind: RescueKind,
}

/// How a [`Rescue`] was arrived at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RescueKind {
    /// A near spelling of a word that the folder lacks.
    Spelling,
    /// Chinese words that are typed with these letters.
    Pinyin,
    /// Chinese words that sound like ones that the folder lacks.
    Homophone,
    /// From `synonyms.txt`.
    Synonym,
}

pub(super) struct Found {
    /// The units that it stands in for.
    pub units: Range<usize>,
    pub rescue: Rescue,
    /// One for each of `rescue.found`.
    pub patterns: Vec<Pattern>,
}

pub(super) fn find(searcher: Searcher, units: &[Unit]) -> Checked<Vec<Found>> {
    let mut all = Vec::new();
    let characters: usize = units.iter().filter(|unit| unit.is_unspaced()).map(|unit| unit.text.chars().count()).sum();
    for range in (0..units.len()).flat_map(|start| (start + 1..=units.len().min(start + 4)).map(move |end| start..end))
    {
        let window = &units[range.clone()];
        // Only a whole compound can be stood in for.
        if window[0].is_tied
            || units.get(range.end).is_some_and(|next| next.is_tied)
            || window.iter().all(|unit| unit.is_stop)
        {
            continue;
        }
        let is_run = window.windows(2).all(|pair| pair[1].touches(&pair[0]));
        let typed =
            window.iter().map(|unit| unit.text.as_str()).collect::<Vec<_>>().join(if is_run { "" } else { " " });
        let mut add = |kind, guesses: Guesses| {
            let (found, patterns): (Vec<_>, _) = guesses.into_iter().unzip();
            if !found.is_empty() {
                all.push(Found {
                    units: range.clone(),
                    rescue: Rescue { typed: typed.clone(), found, kind },
                    patterns,
                });
            }
        };
        if searcher.corpus.analyzer.has_synonyms() {
            add(RescueKind::Synonym, synonyms(searcher, &typed)?);
        }
        if is_run && typed.chars().all(is_han) {
            if characters <= LONGEST_MISTYPED_RUN
                && (window.len() == units.len() || !window.iter().any(|unit| unit.is_stop))
            {
                add(RescueKind::Homophone, homophones(searcher, &typed, window.len() == units.len())?);
            }
            continue;
        }
        let is_open = window[window.len() - 1].is_open;
        let letters = typed.replace(' ', "");
        let is_known = |unit: &Unit| is_in_folder(searcher, unit);
        // Several words are one spelling only when each is a syllable, as in `huan cun` and `xi'an`.
        let is_syllable = |unit: &Unit| unit.is_open || pinyin::is_syllable(&unit.text);
        let mut by_pinyin = Vec::new();
        if letters.bytes().all(|b| b.is_ascii_lowercase())
            && (window.len() == 1 || window.iter().all(is_syllable))
            && has_chinese(searcher)?
            && !(window.len() == 1 && is_common(searcher, &window[0])?)
        {
            // A word of the folder is taken for pinyin only when it spells whole words.
            let is_english =
                window.iter().map(is_known).collect::<Checked<Vec<_>>>()?.into_iter().all(|is_known| is_known);
            by_pinyin = spelled(searcher, &letters, is_open && !is_english, !is_english)?;
        }
        let is_whole_pinyin = !by_pinyin.is_empty() && pinyin::looks_like_pinyin(&letters, false);
        let holders = |guesses: &Guesses| {
            guesses.first().map_or(Ok(0), |(_, best)| searcher.matches(best).map(|found| found.len()))
        };
        let pinyin_holders = holders(&by_pinyin)?;
        add(RescueKind::Pinyin, by_pinyin);
        if let [unit] = window
            && unit.text.chars().all(char::is_alphabetic)
            && !unit.is_unspaced()
            && !is_known(unit)?
        {
            let spellings = near_spellings(searcher, unit, is_whole_pinyin)?;
            // Half-typed pinyin is always near some rare string of letters.
            if holders(&spellings)? >= pinyin_holders {
                add(RescueKind::Spelling, spellings);
            }
        }
    }
    Ok(all)
}

pub(super) fn is_in_folder(searcher: Searcher, unit: &Unit) -> Checked<bool> {
    let whole = if unit.is_unspaced() { Pattern::characters(&unit.text) } else { searcher.forms(&unit.text)? };
    Ok(!searcher.matches(&whole)?.is_empty()
        || unit.is_open && !searcher.matches(&Pattern::Prefix(unit.text.clone()))?.is_empty())
}

/// Whoever types what so many documents have means that, though the letters could be pinyin.
fn is_common(searcher: Searcher, unit: &Unit) -> Checked<bool> {
    let typed = if unit.is_open { Pattern::Prefix(unit.text.clone()) } else { searcher.forms(&unit.text)? };
    Ok(searcher.matches(&typed)?.len() >= (searcher.corpus.index.totals().documents as usize / 100).max(50))
}

fn synonyms(searcher: Searcher, typed: &str) -> Checked<Guesses> {
    let mut guesses = Vec::new();
    for synonym in searcher.corpus.analyzer.synonyms(typed) {
        guesses.extend(phrase(searcher, synonym, false, true)?.map(|pattern| (synonym.clone(), pattern)));
    }
    commonest(searcher, guesses)
}

impl std::fmt::Display for RescueKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        Serialize::serialize(self, f)
    }
}
