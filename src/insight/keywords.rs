//! Keywords that read like a person's tags: words and short phrases, as written.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::Subject;
use super::votes::Votes;
use crate::document::Document;
use crate::error::Checked;
use crate::text::{Marked, Role, Step, Word, is_filler, is_unspaced, stem};
use crate::vector::{Space, idf};

const LONGEST_PHRASE: usize = 3;
/// Endings that look like an adverb's, as in assembly, supply, family, anomaly and weekly.
const NOUNS_IN_LY: [&str; 10] = ["mbly", "pply", "amily", "maly", "poly", "fly", "eekly", "nthly", "icily", "elly"];
/// Filler on their own, but they can end a phrase: 数值分析, edge case.
const GENERIC_NOUNS: [&str; 6] = ["分析", "方法", "问题", "方式", "case", "cases"];
const NO_WORD: u32 = u32::MAX;

/// What a candidate's score is multiplied by. Chinese words are already compounds, so a phrase of
/// them gains less.
struct Lifts {
    /// By number of words.
    length: [f64; LONGEST_PHRASE],
    /// Added for the very first word, and halved by word `early_words`.
    early: f64,
    early_words: f64,
    title: f64,
}

const SPACED: Lifts = Lifts { length: [1.0, 3.0, 4.0], early: 4.0, early_words: 50.0, title: 1.5 };
const UNSPACED: Lifts = Lifts { length: [1.0, 1.5, 1.25], early: 1.0, early_words: 100.0, title: 2.0 };
/// For a phrase that occurs once, and again for Chinese that does not end in a noun.
const DOUBTFUL: f64 = 0.75;

/// A word or phrase that says what a text is about.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Keyword {
    /// As written.
    pub text: String,
    /// Between 0 and 1, and comparable within one list.
    pub weight: f64,
}

/// A distinct term of the document.
#[derive(Clone, Copy)]
struct Term {
    /// Zero for one that no keyword may hold.
    idf: f64,
    is_unspaced: bool,
    /// One letter or character, which needs company.
    is_tiny: bool,
    is_generic: bool,
    is_noun: bool,
    is_in_title: bool,
}

/// A word in the text. `out-of-print` and `node.js` are one each.
struct Occurrence {
    term: u32,
    written: Range<usize>,
    /// Whether it may share a phrase with the word before.
    follows: bool,
    step: Step,
    paragraph: u32,
    role: Role,
}

#[derive(Default)]
struct Candidate {
    terms: [u32; LONGEST_PHRASE],
    length: usize,
    written: Votes,
    /// The number of its first word in the text.
    first: usize,
    count: f64,
    /// Repeats within a paragraph count for less, so that one section cannot drown the others.
    spread: f64,
    in_paragraph: (u32, f64),
    /// Occurrences in code and front matter, where a log or a listing can repeat anything.
    in_code: f64,
    /// How often it fills the whole stretch between two stop words or punctuation marks.
    unbroken: f64,
    score: f64,
}

impl Candidate {
    fn terms(&self) -> &[u32] {
        &self.terms[..self.length]
    }
}

pub(crate) fn keywords(space: Space, subject: Subject, limit: usize) -> Checked<Vec<Keyword>> {
    let document = subject.sample(&space.corpus.index)?;
    let (terms, words) = read(space, &document)?;
    let mut candidates = candidates(&document.marked.text, &terms, &words);
    // In Chinese prose, a run of English words is a name or a credit, and no likelier a subject than the rest.
    let is_chinese = 3 * words.iter().filter(|word| terms[word.term as usize].is_unspaced).count() > words.len();
    for candidate in &mut candidates {
        candidate.score = score(candidate, &terms, is_chinese);
    }
    candidates.retain(|candidate| candidate.score > 0.0);
    let norm = candidates.iter().map(|candidate| candidate.score.powi(2)).sum::<f64>().sqrt();
    candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then((a.first, a.length).cmp(&(b.first, b.length))));
    let mut chosen = Vec::<&Candidate>::new();
    for candidate in &candidates {
        if chosen.len() == limit {
            break;
        }
        if !chosen.iter().any(|better| repeats(candidate, better, &terms)) {
            chosen.push(candidate);
        }
    }
    let keyword = |candidate: &Candidate| {
        let text = document.marked.readable(candidate.written.winner(&document.marked.text)?, &mut Vec::new());
        Some(Keyword { text, weight: candidate.score / norm })
    };
    Ok(chosen.into_iter().filter_map(keyword).collect())
}

/// Whether a candidate says nothing that a better one does not.
fn repeats(candidate: &Candidate, better: &Candidate, terms: &[Term]) -> bool {
    if better.terms().windows(candidate.length).any(|part| part == candidate.terms()) {
        // Part of a Chinese phrase is a tag in its own right (磁盘加密), unless it is a mere stump (全磁盘).
        let has_stump = candidate.terms().iter().any(|term| terms[*term as usize].is_tiny);
        return !terms[candidate.terms[0] as usize].is_unspaced || has_stump && candidate.count <= better.count;
    }
    // Two windows onto one stretch of words.
    let (own, theirs) =
        (candidate.first..candidate.first + candidate.length, better.first..better.first + better.length);
    let is_shifted =
        (own.start < theirs.start) == (own.end < theirs.end) && own.start != theirs.start && own.end != theirs.end;
    candidate.count <= 1.0 && is_shifted && own.start < theirs.end && theirs.start < own.end
}

fn score(candidate: &Candidate, terms: &[Term], is_chinese: bool) -> f64 {
    let own = || candidate.terms().iter().map(|term| terms[*term as usize]);
    let (last, is_phrase) = (terms[candidate.terms[candidate.length - 1] as usize], candidate.length > 1);
    if !is_phrase && last.is_tiny || own().take(1.max(candidate.length - 1)).any(|term| term.is_generic) {
        return 0.0;
    }
    let lifts = if is_chinese || own().any(|term| term.is_unspaced) { UNSPACED } else { SPACED };
    let tf = candidate.spread + candidate.in_code.ln_1p() / 2.0;
    let idf = own().map(|term| term.idf).sum::<f64>() / candidate.length as f64;
    let factors = [
        lifts.length[candidate.length - 1],
        1.0 + lifts.early / (1.0 + candidate.first as f64 / lifts.early_words),
        if own().all(|term| term.is_in_title) { lifts.title } else { 1.0 },
        0.5 + candidate.unbroken / candidate.count,
        if is_phrase && candidate.count <= 1.0 { DOUBTFUL } else { 1.0 },
        match (last.is_noun, last.is_unspaced) {
            (true, _) => 1.0,
            (false, true) => DOUBTFUL,
            (false, false) => 0.5,
        },
    ];
    tf * idf * factors.iter().product::<f64>()
}

fn candidates(text: &str, terms: &[Term], words: &[Occurrence]) -> Vec<Candidate> {
    let (mut all, mut numbers) = (Vec::<Candidate>::new(), HashMap::<[u32; LONGEST_PHRASE], usize>::default());
    let is_usable = |word: &Occurrence| terms[word.term as usize].idf > 0.0;
    let mut start = 0;
    for run in words.chunk_by(|word, next| next.follows && is_usable(word) && is_usable(next)) {
        for phrase in
            (1..=LONGEST_PHRASE).flat_map(|length| run.windows(length).enumerate()).filter(|_| is_usable(&run[0]))
        {
            let (at, phrase) = phrase;
            // Code names things, but it makes no phrases.
            if phrase.len() > 1
                && (phrase[0].role == Role::Code || phrase.windows(2).any(|pair| pair[0].term == pair[1].term))
            {
                continue;
            }
            let key = std::array::from_fn(|i| phrase.get(i).map_or(NO_WORD, |word| word.term));
            let written = phrase[0].written.start..phrase[phrase.len() - 1].written.end;
            let number = *numbers.entry(key).or_insert(all.len());
            if number == all.len() {
                all.push(Candidate { terms: key, length: phrase.len(), first: start + at, ..Candidate::default() });
            }
            let candidate = &mut all[number];
            candidate.written.add(text, written, phrase[0].role, phrase[0].step);
            if matches!(phrase[0].role, Role::Code | Role::Property) {
                candidate.in_code += 1.0;
            } else {
                let (paragraph, repeats) = &mut candidate.in_paragraph;
                *repeats =
                    if std::mem::replace(paragraph, phrase[0].paragraph) == *paragraph { *repeats + 1.0 } else { 1.0 };
                candidate.spread += 1.0 / repeats.sqrt().sqrt();
            }
            candidate.count += 1.0;
            candidate.unbroken += f64::from(phrase.len() == run.len());
        }
        start += run.len();
    }
    all
}

/// The document's words, and its distinct terms.
fn read(space: Space, document: &Document) -> Checked<(Vec<Term>, Vec<Occurrence>)> {
    let (analyzer, text) = (&space.corpus.analyzer, &document.marked.text);
    let mut title = HashSet::default();
    analyzer.words(&Marked::prose(document.meta.title.as_deref().unwrap_or_default()), &mut |word| {
        _ = title.insert(stem(word.text).into_owned())
    });

    // First each word as its folded text, with tied words joined by a space.
    let (mut folded, mut ends, mut words, mut paragraph) = (String::new(), Vec::new(), Vec::<Occurrence>::new(), 0);
    analyzer.words(&document.marked, &mut |word: Word| {
        let between = words.last().map_or("", |last| &text[last.written.end.min(word.start)..word.start]);
        let is_tied =
            matches!(between, "-" | "." | "_") && !word.text.starts_with(is_unspaced) && !folded.ends_with(is_unspaced);
        let is_tied = is_tied && !(between == "." && text[word.start..].starts_with(char::is_uppercase));
        if is_tied && let Some(last) = words.last_mut() {
            last.written.end = word.end;
            folded.push(' ');
            ends.pop();
        } else {
            paragraph += u32::from(word.step == Step::Block);
            // Markup or a space between Chinese words parts them, as it does not for a search.
            let is_apart = between.contains(|c: char| !c.is_whitespace())
                || word.step == Step::Space && word.text.starts_with(is_unspaced) && folded.ends_with(is_unspaced);
            words.push(Occurrence {
                term: 0,
                written: word.start..word.end,
                follows: word.step < Step::Punctuation && !is_apart,
                step: word.step,
                paragraph,
                role: word.role,
            });
        }
        folded.push_str(word.text);
        ends.push(folded.len());
    });

    let (mut terms, mut by_form, mut by_stem) =
        (Vec::new(), HashMap::<&str, u32>::default(), HashMap::<(String, bool), u32>::default());
    let mut start = 0;
    for (word, end) in words.iter_mut().zip(ends) {
        let form = &folded[std::mem::replace(&mut start, end)..end];
        word.term = match by_form.get(form) {
            Some(known) => *known,
            None => {
                let stems: Vec<_> = form.split(' ').map(stem).collect();
                let term = Term {
                    is_in_title: stems.iter().all(|stem| title.contains(&**stem)),
                    ..describe(space, form, &stems)?
                };
                let number = *by_stem.entry((stems.join(" "), term.idf > 0.0)).or_insert(terms.len() as u32);
                match terms.get_mut(number as usize) {
                    Some(Term { is_noun, .. }) => *is_noun |= term.is_noun,
                    None => terms.push(term),
                }
                *by_form.entry(form).or_insert(number)
            }
        };
    }
    Ok((terms, words))
}

fn describe(space: Space, form: &str, stems: &[std::borrow::Cow<str>]) -> Checked<Term> {
    let (corpus, is_unspaced) = (space.corpus, form.starts_with(is_unspaced));
    let unseen = idf(corpus.settings.weighting.idf, corpus.index.totals().documents.max(1), 1);
    let mut weight = 0.0f64;
    for stem in stems.iter().filter(|stem| !corpus.analyzer.is_stop(stem) && stem.contains(char::is_alphabetic)) {
        // A word that is in every note of a small folder weighs nothing under some schemes, yet it is still the subject.
        weight = weight.max(
            space
                .find(stem)?
                .map_or(unseen.max(0.01), |term| if space.is_kept(term) { space.idf(term).max(0.01) } else { 0.0 }),
        );
    }
    let (letters, digits) =
        (form.chars().filter(|c| c.is_alphabetic()).count(), form.chars().filter(|c| c.is_numeric()).count());
    let is_adverb = form.len() > 5 && form.ends_with("ly") && !NOUNS_IN_LY.iter().any(|ending| form.ends_with(ending));
    let is_generic = GENERIC_NOUNS.contains(&form);
    let is_junk = is_filler(form) && !is_generic
        || is_adverb
        || corpus.analyzer.is_miscut(form)
        || digits > letters && form.starts_with(char::is_numeric)
        || digits > 4
        || form.len() > 40
        || stems.len() > 1 && stems.iter().all(|stem| stem.len() == 1);
    let is_noun = match is_unspaced {
        true => weight > 0.0 && corpus.analyzer.is_noun(form),
        false => form.len() <= 4 || !form.ends_with("ed") || form.ends_with("eed"),
    };
    Ok(Term {
        idf: if is_junk { 0.0 } else { weight },
        is_unspaced,
        is_tiny: form.chars().nth(1).is_none(),
        is_generic,
        is_noun,
        is_in_title: false,
    })
}
