//! Query syntax, expansion, ranking and snippets, as functions of a corpus.

mod answer;
mod dates;
mod filter;
mod marks;
mod matching;
mod neighbours;
mod passage;
mod pattern;
mod plan;
mod positions;
mod query;
mod rank;
mod request;
mod rescue;
mod snippet;
mod tiers;
mod units;

pub(crate) use answer::search;
pub(crate) use marks::Marker;
pub(crate) use matching::{Memo, Searcher};
pub(crate) use query::FILTER_NAMES;
pub use request::{Hit, Request, Results, Scope, Share, Sort};
pub use rescue::{Rescue, RescueKind};
