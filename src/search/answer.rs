//! One search from end to end: plan, rank, and dress the hits that are asked for.

use super::marks::Marker;
use super::matching::Searcher;
use super::passage::Finder;
use super::plan::Plan;
use super::rank::Ranking;
use super::request::{Hit, Request, Results};
use super::snippet::{Snipper, Snippet};
use super::tiers::Tier;
use crate::error::{Error, Result};

/// The results, and what marks their matches in any other text.
pub(crate) fn search(searcher: Searcher, request: &Request) -> Result<(Results, Marker)> {
    let (length, limit) = (request.query.chars().count(), searcher.corpus.settings.limits.query_characters);
    if length > limit {
        return Err(Error::QueryTooLong { length, limit });
    }
    let (index, plan) = (&searcher.corpus.index, Plan::new(searcher, &request.query)?);
    let ranking = Ranking::new(searcher, &plan, request)?;
    let (total, whole) = (ranking.count(Tier::Partial), ranking.count(Tier::Rescued));
    let anchor = request.around.as_ref().and_then(|path| ranking.rank_of(index.document(path)?));
    let offset = anchor.map_or(request.offset, |rank| rank.saturating_sub(request.limit / 2));
    let page = ranking.select(offset..offset.saturating_add(request.limit));

    let (marker, worths) = (Marker::new(&plan), ranking.worths());
    let mut snipper = Snipper { plan: &plan, finder: Finder::new(searcher, &plan), marker: &marker, worths: &worths };
    let mut hits = Vec::with_capacity(page.len());
    for scored in page {
        let (entry, path, stored) = (index.entry(scored.doc), index.path(scored.doc), index.stored(scored.doc)?);
        let snippet = if request.snippets { snipper.snippet(scored.doc, entry, &stored)? } else { Snippet::default() };
        hits.push(Hit {
            page: stored.origins.page(snippet.offset),
            title: stored.title.unwrap_or_else(|| path.stem()),
            path,
            score: scored.score,
            partial: scored.tier == Tier::Partial,
            rescued: scored.tier == Tier::Rescued,
            line: snippet.line.max(1),
            snippet: snippet.text,
            marks: snippet.marks,
            modified: entry.stamp.modified_seconds(),
            explain: request.explain.then(|| ranking.explain(&scored)).transpose()?,
            offset: snippet.offset,
        });
    }
    Ok((Results { query: request.query.clone(), total, whole, offset, rescues: plan.rescues.clone(), hits }, marker))
}
