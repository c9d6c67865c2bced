//! An index together with the settings that give it meaning. Every answer is a function of this.

use std::sync::{Arc, OnceLock};

use super::space::Space;
use super::space::Statistics;
use crate::error::Checked;
use crate::index::Index;
use crate::settings::Settings;
use crate::text::Analyzer;

pub(crate) struct Corpus {
    pub index: Index,
    pub settings: Arc<Settings>,
    pub analyzer: Arc<Analyzer>,
    statistics: OnceLock<Checked<Statistics>>,
}

impl Corpus {
    pub fn new(index: Index, settings: Arc<Settings>, analyzer: Arc<Analyzer>) -> Self {
        Self { index, settings, analyzer, statistics: OnceLock::new() }
    }

    /// idf is always live, so each corpus works out its own, on first use. Search does not need it.
    pub fn space(&self) -> Checked<Space<'_>> {
        let statistics = self.statistics.get_or_init(|| Statistics::new(self));
        Ok(Space { corpus: self, statistics: statistics.as_ref().map_err(|damaged| *damaged)? })
    }
}
