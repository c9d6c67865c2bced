//! From a parsed query to what scores and what is required.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::filter;
use super::matching::{Matches, Searcher};
use super::pattern::{Pattern, Reach};
use super::query::{self, Atom, Term};
use super::rescue::{self, Rescue, RescueKind};
use super::units::{Unit, phrase, units};
use crate::document::Format;
use crate::error::Checked;
use crate::index::Label;

/// A word that is still being typed, against the same word finished.
const PREFIX: f32 = 0.5;
/// Chinese words and adjacent pairs, against single characters; and words that stand together.
const TOGETHER: f32 = 0.25;
/// A title or name that is exactly the query.
const WHOLE_TITLE: f32 = 0.5;
const RESCUED: f32 = 0.5;
/// Words count as near with up to this many others between them.
const NEAR: u32 = 3;

/// What a signal stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A word or phrase of the query.
    Typed,
    /// A character or part of one. It makes a partial match, and is marked only for want of better.
    Piece,
    /// Something that the user may have meant.
    Rescued,
    /// It raises a match, but makes none.
    Bonus,
}

/// One term of the score: the best of its choices.
pub(super) struct Signal {
    pub origin: Origin,
    pub choices: Vec<Choice>,
}

pub(super) struct Choice {
    pub label: String,
    pub pattern: Pattern,
    pub matches: Arc<Matches>,
    pub weight: f32,
    /// How many documents it counts as being in.
    pub df: usize,
}

pub(super) enum Condition {
    Signal(usize),
    Set(FixedBitSet),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Default)]
pub(super) struct Plan {
    pub signals: Vec<Signal>,
    /// A document that fails one of these is a partial match.
    pub wanted: Vec<Condition>,
    /// A document that fails one of these is no match.
    pub strict: Vec<Condition>,
    pub rescues: Vec<Rescue>,
    /// The words and phrases, without the syntax.
    pub text: String,
}

struct Planner<'a> {
    searcher: Searcher<'a>,
    plan: Plan,
    known: foldhash::HashMap<(Pattern, u32), usize>,
}

impl Plan {
    pub fn new(searcher: Searcher, query: &str) -> Checked<Self> {
        let mut planner = Planner { searcher, plan: Self::default(), known: Default::default() };
        let mut plain = Vec::new();
        for clause in query::parse(query) {
            if let [Atom { term: Term::Words(text), is_negated: false, is_open }] = clause[..] {
                planner.note(text);
                plain.extend(units(&searcher.corpus.analyzer, text, is_open));
                continue;
            }
            let is_strict = clause.iter().any(|atom| atom.is_negated || !matches!(atom.term, Term::Words(_)));
            let sides: Vec<_> =
                clause.iter().filter_map(|atom| planner.atom(atom).transpose()).collect::<Checked<_>>()?;
            if !sides.is_empty() {
                if is_strict { &mut planner.plan.strict } else { &mut planner.plan.wanted }.push(Condition::Any(sides));
            }
        }
        let wanted = planner.words(&plain)?;
        planner.plan.wanted.extend(wanted);
        if !planner.plan.signals.is_empty() {
            let whole = Pattern::Label(Label::Title(&planner.plan.text).key());
            planner.signal(Origin::Bonus, vec![("the whole title".into(), whole, WHOLE_TITLE)]);
        }
        planner.plan.find_matches(searcher)?;
        Ok(planner.plan)
    }

    fn find_matches(&mut self, searcher: Searcher) -> Checked<()> {
        let choices = self.signals.iter().flat_map(|signal| &signal.choices);
        let mut found = searcher.matches_of_each(&Vec::from_iter(choices.map(|choice| &choice.pattern)))?.into_iter();
        for signal in &mut self.signals {
            let mut first_df = None;
            for (choice, matches) in signal.choices.iter_mut().zip(&mut found) {
                // The commonest guess is the likeliest, so a rare one may not win by being rare.
                choice.df = if signal.origin == Origin::Rescued {
                    *first_df.get_or_insert(matches.len())
                } else {
                    matches.len()
                };
                choice.matches = matches;
            }
        }
        Ok(())
    }
}

impl Planner<'_> {
    fn note(&mut self, text: &str) {
        self.plan.text.extend([text, " "]);
    }

    /// A word typed twice scores once.
    fn signal(&mut self, origin: Origin, choices: Vec<(String, Pattern, f32)>) -> Condition {
        let key = (Pattern::Any(choices.iter().map(|(_, pattern, _)| pattern.clone()).collect()), origin as u32);
        let next = self.plan.signals.len();
        let number = *self.known.entry(key).or_insert(next);
        if number == next {
            let unmatched =
                |(label, pattern, weight)| Choice { label, pattern, weight, matches: Arc::default(), df: 0 };
            self.plan.signals.push(Signal { origin, choices: choices.into_iter().map(unmatched).collect() });
        }
        Condition::Signal(number)
    }

    /// None for an atom that asks nothing.
    fn atom(&mut self, atom: &Atom) -> Checked<Option<Condition>> {
        let searcher = self.searcher;
        let (text, any_form) = match &atom.term {
            Term::Filter(wanted) => {
                let documents = filter::documents(searcher, wanted, atom.is_open)?;
                return Ok(Some(set(documents, atom.is_negated)));
            }
            Term::Words(text) if !atom.is_negated => {
                self.note(text);
                let conditions = self.words(&units(&searcher.corpus.analyzer, text, atom.is_open))?;
                return Ok((!conditions.is_empty()).then_some(Condition::All(conditions)));
            }
            Term::Words(text) | Term::Title(text) => (*text, true),
            Term::Phrase(text) => (*text, false),
        };
        let Some(pattern) = phrase(searcher, text, atom.is_open, any_form)? else { return Ok(None) };
        let is_title = matches!(atom.term, Term::Title(_));
        let mut documents = FixedBitSet::with_capacity(searcher.corpus.index.capacity());
        documents.extend(
            searcher
                .matches(&pattern)?
                .iter()
                .filter(|(_, found)| !is_title || found.is_in_title())
                .map(|(doc, _)| doc.index()),
        );
        if !atom.is_negated {
            self.note(text);
            self.signal(Origin::Typed, vec![(format!("\"{text}\""), pattern, 1.0)]);
        }
        Ok(Some(set(documents, atom.is_negated)))
    }

    /// Adds the signals for a run of words, and says what a whole match needs.
    fn words(&mut self, units: &[Unit]) -> Checked<Vec<Condition>> {
        let is_tied = |at: usize| units[at].is_tied || units.get(at + 1).is_some_and(|next| next.is_tied);
        let only_stop_words = (0..units.len()).all(|at| units[at].is_stop && !is_tied(at));
        let is_needed: Vec<_> = units.iter().map(|unit| only_stop_words || !unit.is_stop).collect();
        // For each unit, the ways to satisfy it.
        let mut ways: Vec<Vec<Condition>> = units.iter().map(|_| Vec::new()).collect();
        let mut at = 0;
        for group in units.chunk_by(|_, next| next.is_tied) {
            let condition = match group {
                [unit] if is_needed[at] => Some(self.word(unit, Origin::Typed)?),
                // "in" may be the start of "index".
                [unit] if unit.is_open => self.word(unit, Origin::Bonus).map(|_| None)?,
                [_] => None,
                _ => Some(self.compound(group)?),
            };
            ways[at].extend(condition);
            at += group.len();
        }
        // The query as it was most likely meant.
        let mut meant = units.to_vec();
        for rescue::Found { units: range, rescue, patterns } in rescue::find(self.searcher, units)? {
            let is_guess = rescue.kind != RescueKind::Synonym;
            let weights = (1..).map(|rank| if is_guess { RESCUED / rank as f32 } else { RESCUED });
            let choices = rescue
                .found
                .iter()
                .cloned()
                .zip(patterns)
                .zip(weights)
                .map(|((label, pattern), weight)| (label, pattern, weight));
            if let Condition::Signal(number) = self.signal(Origin::Rescued, choices.collect()) {
                for ways in ways[range.clone()].iter_mut().filter(|ways| !ways.is_empty()) {
                    // Mistyped characters that merely occur somewhere are not the word.
                    ways.retain(|way| rescue.kind != RescueKind::Homophone || self.is_rescue(way));
                    ways.push(Condition::Signal(number));
                }
            }
            if is_guess
                && range.len() == 1
                && !rescue.found[0].contains(' ')
                && !rescue::is_in_folder(self.searcher, &meant[range.start])?
            {
                meant[range.start] =
                    Unit { text: rescue.found[0].clone(), is_open: false, ..units[range.start].clone() };
            }
            self.plan.rescues.push(rescue);
        }
        self.pairs(&meant, &is_needed)?;
        Ok(ways.into_iter().filter(|ways| !ways.is_empty()).map(Condition::Any).collect())
    }

    fn is_rescue(&self, condition: &Condition) -> bool {
        matches!(condition, Condition::Signal(number) if self.plan.signals[*number].origin == Origin::Rescued)
    }

    fn word(&mut self, unit: &Unit, origin: Origin) -> Checked<Condition> {
        let text = &unit.text;
        if unit.is_unspaced() {
            for c in text.chars() {
                self.signal(Origin::Piece, vec![(c.into(), Pattern::Key(c.into()), 1.0)]);
            }
            return Ok(self.signal(origin, vec![(text.clone(), Pattern::characters(text), TOGETHER)]));
        }
        let mut choices = Vec::new();
        if origin != Origin::Bonus {
            choices.push((text.clone(), self.searcher.forms(text)?, 1.0));
        }
        if unit.is_open {
            choices.push((format!("{text}…"), Pattern::Prefix(text.clone()), PREFIX));
        }
        if unit.parts.len() > 1 && unit.parts.concat() == *text {
            let parts = unit.parts.iter().map(|part| (Reach::PART, Pattern::Key(part.clone())));
            choices.push((unit.parts.join(" "), Pattern::Sequence(parts.collect()), PREFIX));
        }
        Ok(self.signal(origin, choices))
    }

    /// `OPS-731`, `node.js`: whole when the pieces stand together, partial when they are only there.
    fn compound(&mut self, group: &[Unit]) -> Checked<Condition> {
        let mut elements = Vec::new();
        for unit in group {
            if !unit.is_stop {
                self.word(unit, Origin::Piece)?;
            }
            elements.push((Reach::PART, self.element(unit)?));
        }
        let texts: Vec<_> = group.iter().map(|unit| unit.text.as_str()).collect();
        let mut choices = vec![
            (texts.join("-"), Pattern::Sequence(elements.clone()), TOGETHER),
            (texts.concat(), self.searcher.forms(&texts.concat())?, 1.0),
        ];
        // The index leaves out the extension that nearly every note has.
        if matches!(Format::of(texts[texts.len() - 1]), Format::Markdown | Format::Text)
            && texts[texts.len() - 1] != "text"
        {
            elements.pop();
            choices.push((texts[..elements.len()].join("-"), Pattern::sequence(elements), TOGETHER));
        }
        Ok(self.signal(Origin::Typed, choices))
    }

    fn element(&self, unit: &Unit) -> Checked<Pattern> {
        let forms = self.searcher.forms(&unit.text)?;
        Ok(if unit.is_open { Pattern::Any(vec![forms, Pattern::Prefix(unit.text.clone())]) } else { forms })
    }

    /// The bonus for neighbours in the query that are neighbours in the text.
    fn pairs(&mut self, units: &[Unit], is_needed: &[bool]) -> Checked<()> {
        let mut before: Option<(usize, String, Pattern)> = None;
        for (at, unit) in units.iter().enumerate() {
            let is_short = unit.is_open && Pattern::Prefix(unit.text.clone()).is_short_prefix();
            let elements = match unit.is_unspaced() {
                true => unit.text.chars().map(|c| (c.to_string(), Pattern::Key(c.into()))).collect(),
                false if !is_needed[at] => continue,
                false if is_short => vec![(unit.text.clone(), self.searcher.forms(&unit.text)?)],
                false => vec![(unit.text.clone(), self.element(unit)?)],
            };
            for (label, element) in elements {
                let Some((from, first_label, first)) = before.replace((at, label.clone(), element.clone())) else {
                    continue;
                };
                let touch = from == at || from + 1 == at && unit.touches(&units[from]);
                let pair = |label: String, reach| {
                    (
                        label,
                        Pattern::Sequence(vec![(Reach::TOUCHING, first.clone()), (reach, element.clone())]),
                        TOGETHER,
                    )
                };
                // Side by side is the rarer, and so the better, of the two.
                let between = (at - from).saturating_sub(1) as u32;
                let choices = match touch {
                    true => vec![pair(format!("{first_label}{label} together"), Reach::TOUCHING)],
                    false => vec![
                        pair(format!("{first_label} {label} together"), Reach::past_words(between)),
                        pair(format!("{first_label} near {label}"), Reach::past_words(between + NEAR)),
                    ],
                };
                if (is_needed[from] || is_needed[at]) && !(unit.is_tied && from + 1 == at) {
                    self.signal(Origin::Bonus, choices);
                }
            }
        }
        Ok(())
    }
}

fn set(mut documents: FixedBitSet, is_negated: bool) -> Condition {
    if is_negated {
        documents.toggle_range(..);
    }
    Condition::Set(documents)
}
