//! Scores the documents that a plan matches, and puts them in order.

use std::cmp::Ordering;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::matching::{Searcher, occurrences};
use super::passage::{Finder, best_window};
use super::plan::{Choice, Plan};
use super::request::{Request, Share, Sort};
use super::tiers::{Tier, tiers};
use crate::document::Document;
use crate::error::Checked;
use crate::index::{DocId, Field, Index, Label, Occurrences};
use crate::settings::Rank;
use crate::text::{Marked, Step};
use crate::vector::{Vector, best, bm25_damping, bm25_saturate};

/// A word in the title, name or an alias counts this many times more.
const TITLE_COUNT: u32 = 2;
/// And it earns this much of its idf after saturation, which no repetition can buy.
const TITLE_BONUS: f32 = 0.5;
/// The best few get a closer look, for their passages and the links to them.
const LOOKED_AT: usize = 30;
/// The length of a passage, in tokens.
const PASSAGE: u32 = 200;
/// The most that links can add to a score.
const LINK_LIFT: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
pub(super) struct Scored {
    pub doc: DocId,
    pub tier: Tier,
    pub score: f64,
}

/// What the closer look added to a document.
#[derive(Clone, Copy)]
struct Lift {
    passage: f32,
    links: f32,
    linking: usize,
}

pub(super) struct Ranking<'a> {
    searcher: Searcher<'a>,
    plan: &'a Plan,
    sort: Sort,
    /// The documents of each tier.
    tiers: [(Tier, FixedBitSet); 3],
    /// By document.
    scores: Vec<f64>,
    /// The first few, in order. Most requests ask for no others.
    leaders: Vec<Scored>,
    lifts: Vec<(DocId, Lift)>,
}

impl<'a> Ranking<'a> {
    pub fn new(searcher: Searcher<'a>, plan: &'a Plan, request: &Request) -> Checked<Self> {
        let index = &searcher.corpus.index;
        // With nothing to score, the newest come first.
        let sort = if request.sort == Sort::Relevance && plan.signals.is_empty() { Sort::Date } else { request.sort };
        let by_cosine = searcher.corpus.settings.rank == Rank::Cosine;
        let (tiers, scores, leaders, lifts) = (tiers(index, plan, &request.scope)?, Vec::new(), Vec::new(), Vec::new());
        let mut this = Self { searcher, plan, sort, tiers, scores, leaders, lifts };
        this.scores = if by_cosine { searcher.corpus.space()?.cosines(&this.query_vector()?)? } else { this.bm25() };
        this.leaders = this.select(0..if request.offset == 0 { request.limit.max(LOOKED_AT) } else { LOOKED_AT });
        if !by_cosine && sort == Sort::Relevance {
            this.look_closer()?;
        }
        Ok(this)
    }

    /// How many documents are in this tier or a better one.
    pub fn count(&self, worst: Tier) -> usize {
        self.tiers.iter().filter(|(tier, _)| *tier <= worst).map(|(_, documents)| documents.count_ones(..)).sum()
    }

    fn members<'b>(&'b self, (tier, documents): &'b (Tier, FixedBitSet)) -> impl Iterator<Item = Scored> + 'b {
        documents.ones().map(|at| Scored { doc: DocId(at as u32), tier: *tier, score: self.scores[at] })
    }

    fn idf(&self, choice: &Choice) -> f32 {
        let (documents, df) = (self.searcher.corpus.index.totals().documents as f32, choice.df as f32);
        ((documents - df + 0.5) / (df + 0.5)).ln_1p()
    }

    /// By signal: what one occurrence is worth.
    pub fn worths(&self) -> Vec<f32> {
        let worth = |choice: &Choice| if choice.matches.is_empty() { 0.0 } else { choice.weight * self.idf(choice) };
        self.plan
            .signals
            .iter()
            .map(|signal| signal.choices.iter().map(worth).find(|worth| *worth > 0.0).unwrap_or(0.0))
            .collect()
    }

    fn bm25(&self) -> Vec<f64> {
        let damping = self.searcher.damping();
        let (mut scores, mut best) = (vec![0.0; damping.len()], Vec::new());
        for signal in &self.plan.signals {
            let scored = |choice: &'a Choice| {
                let worth = choice.weight * self.idf(choice);
                choice
                    .matches
                    .iter()
                    .map(move |(doc, found)| (doc.index(), worth * strength(*found, damping[doc.index()])))
            };
            if let [only] = &signal.choices[..] {
                scored(only).for_each(|(at, score)| scores[at] += f64::from(score));
                continue;
            }
            best.resize(damping.len(), 0.0f32);
            signal
                .choices
                .iter()
                .for_each(|choice| scored(choice).for_each(|(at, score)| best[at] = best[at].max(score)));
            scores.iter_mut().zip(&mut best).for_each(|(score, best)| *score += f64::from(std::mem::take(best)));
        }
        scores
    }

    fn query_vector(&self) -> Checked<Vector> {
        self.searcher
            .corpus
            .space()?
            .vector_of(&Document { marked: Marked::prose(&self.plan.text), ..Document::default() })
    }

    /// Lifts only ever add, so the best few stay ahead of the rest.
    fn look_closer(&mut self) -> Checked<()> {
        let (index, worths, mean) = (&self.searcher.corpus.index, self.worths(), self.searcher.mean_length());
        let mut finder = Finder::new(self.searcher, self.plan);
        let mut has_links = false;
        for part in index.parts() {
            has_links |= !part.segment.table(Field::Label).starting_with(&Label::LinkTo("").key())?.is_empty();
        }
        let is_one_word = self.plan.wanted.len() + self.plan.strict.len() < 2;
        for at in 0..self.leaders.len().min(LOOKED_AT) {
            let Scored { doc, score, .. } = self.leaders[at];
            let (entry, mut lift) = (index.entry(doc), Lift { passage: 0.0, links: 0.0, linking: 0 });
            if !is_one_word && f64::from(entry.tokens) > 2.0 * mean.max(PASSAGE.into()) {
                // The passage is scored as a document of the mean length would be.
                let places = finder.places(doc, &(entry.title_end..entry.end), |_| true)?;
                let worth = |signal: usize, count| {
                    worths[signal] * strength(Occurrences::in_text(count), bm25_damping(1.0) as f32)
                };
                lift.passage = (best_window(&places, PASSAGE * Step::NEXT, worth).1 - score as f32).max(0.0);
            }
            if has_links {
                lift.linking = self.searcher.linking(doc)?;
                lift.links = score as f32 * LINK_LIFT * lift.linking as f32 / (lift.linking + 2) as f32;
            }
            self.scores[doc.index()] += f64::from(lift.passage) + f64::from(lift.links);
            self.leaders[at].score = self.scores[doc.index()];
            self.lifts.push((doc, lift));
        }
        let order = self.order();
        self.leaders[..self.lifts.len()].sort_unstable_by(order);
        Ok(())
    }

    fn order(&self) -> impl Fn(&Scored, &Scored) -> Ordering + use<'a> {
        let (index, sort) = (&self.searcher.corpus.index, self.sort);
        let dates = if sort == Sort::Date { self.searcher.dates() } else { &[] };
        move |a, b| {
            let by_sort = || match sort {
                Sort::Relevance => b.score.total_cmp(&a.score),
                Sort::Date => dates[b.doc.index()].cmp(&dates[a.doc.index()]),
                Sort::Path => Ordering::Equal,
            };
            a.tier.cmp(&b.tier).then_with(by_sort).then_with(|| order_of_paths(index, a.doc, b.doc))
        }
    }

    /// The documents at these ranks, in order. Nothing else is sorted.
    pub fn select(&self, ranks: Range<usize>) -> Vec<Scored> {
        let (order, end) = (self.order(), ranks.end.min(self.count(Tier::Partial)));
        let start = ranks.start.min(end);
        if let Some(known) = self.leaders.get(start..end) {
            return known.to_vec();
        }
        let mut first = Vec::new();
        for tier in &self.tiers {
            first.extend(best(self.members(tier), end - first.len(), &order));
        }
        if (1..end).contains(&start) {
            first.select_nth_unstable_by(start, &order);
        }
        first.drain(..start);
        first.sort_unstable_by(order);
        first
    }

    pub fn rank_of(&self, doc: DocId) -> Option<usize> {
        let (tier, _) = self.tiers.iter().find(|(_, documents)| documents[doc.index()])?;
        let (order, own) = (self.order(), Scored { doc, tier: *tier, score: self.scores[doc.index()] });
        Some(self.tiers.iter().flat_map(|tier| self.members(tier)).filter(|other| order(other, &own).is_lt()).count())
    }

    /// The terms of a document's score, largest first.
    pub fn explain(&self, scored: &Scored) -> Checked<Vec<Share>> {
        let mut shares = Vec::new();
        let mut add = |term: &str, tf: f64, df: usize, idf: f64, score: f64| {
            shares.extend((score > 0.0).then(|| Share {
                term: term.into(),
                tf,
                df,
                idf,
                score,
                share: score / scored.score,
            }));
        };
        if self.searcher.corpus.settings.rank == Rank::Cosine {
            let space = self.searcher.corpus.space()?;
            let (query, document) = (self.query_vector()?, space.vector(scored.doc)?);
            for (term, product) in query.products(&document) {
                let weight = document.weights.iter().find(|(own, _)| *own == term).map_or(0.0, |(_, weight)| *weight);
                add(
                    space.text(term)?,
                    weight / space.idf(term),
                    space.df(term) as usize,
                    space.idf(term),
                    product / (query.norm() * document.norm()),
                );
            }
        } else {
            let damping = self.searcher.damping()[scored.doc.index()];
            for signal in &self.plan.signals {
                let found = signal
                    .choices
                    .iter()
                    .filter_map(|choice| Some((choice, occurrences(&choice.matches, scored.doc)?)));
                let scores = found.map(|(choice, found)| {
                    (choice, found, choice.weight * self.idf(choice) * strength(found, damping))
                });
                if let Some((choice, found, score)) = scores.max_by(|a, b| a.2.total_cmp(&b.2)) {
                    add(&choice.label, weighted_count(found).into(), choice.df, self.idf(choice).into(), score.into());
                }
            }
        }
        if let Some((_, lift)) = self.lifts.iter().find(|(doc, _)| *doc == scored.doc) {
            add("its best passage", 0.0, 0, 0.0, lift.passage.into());
            add("links from other notes", lift.linking as f64, 0, 0.0, lift.links.into());
        }
        shares.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(shares)
    }
}

/// Ids follow the order of indexing, so ties break by path. Kept apart, so that the comparison of
/// scores stays small enough to be inlined.
#[inline(never)]
fn order_of_paths(index: &Index, a: DocId, b: DocId) -> Ordering {
    index.path_bytes(a).cmp(index.path_bytes(b))
}

fn weighted_count(found: Occurrences) -> u32 {
    found.count() + TITLE_COUNT * u32::from(found.is_in_title())
}

#[inline]
fn strength(found: Occurrences, damping: f32) -> f32 {
    bm25_saturate(weighted_count(found).into(), damping.into()) as f32 + TITLE_BONUS * f32::from(found.is_in_title())
}
