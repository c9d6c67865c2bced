//! The formulas.

use std::sync::LazyLock;

use crate::settings::{Idf, Tf};

const K1: f64 = 1.2;
const B: f64 = 0.75;

/// BM25's term for a document of this length relative to the mean.
pub(crate) fn bm25_damping(relative_length: f64) -> f64 {
    K1 * (1.0 - B + B * relative_length)
}

#[inline]
pub(crate) fn bm25_saturate(count: f64, damping: f64) -> f64 {
    count * (K1 + 1.0) / (count + damping)
}

/// A term frequency scheme, ready for one folder.
#[derive(Clone, Copy)]
pub(super) struct TermFrequency {
    scheme: Tf,
    mean_length: f64,
    logs: &'static [f64; 256],
}

impl TermFrequency {
    pub fn new(scheme: Tf, mean_length: f64) -> Self {
        static LOGS: LazyLock<[f64; 256]> = LazyLock::new(|| std::array::from_fn(|count| 1.0 + (count as f64).ln()));
        Self { scheme, mean_length, logs: &LOGS }
    }

    /// `length` is asked for only by the schemes that use it.
    #[inline]
    pub fn of(&self, count: u32, length: impl FnOnce() -> u32) -> f64 {
        let n = f64::from(count);
        match self.scheme {
            Tf::Log => self.logs.get(count as usize).copied().unwrap_or_else(|| 1.0 + n.ln()),
            Tf::Raw => n,
            Tf::Length => n / f64::from(length()),
            Tf::Bm25 => bm25_saturate(n, bm25_damping(f64::from(length()) / self.mean_length)),
        }
    }

    /// Visits each id, of a document or a term, with the tf of its count.
    #[inline]
    pub fn for_each(&self, ids: &[u32], counts: &[u32], length: impl Fn(u32) -> u32, mut visit: impl FnMut(u32, f64)) {
        let pairs = ids.iter().zip(counts);
        // Similar documents spend their time here, so the usual case gets a loop with no choice in it.
        if self.scheme == Tf::Log && counts.iter().fold(0, |all, count| all | count) < 256 {
            pairs.for_each(|(id, count)| visit(*id, self.logs[usize::from(*count as u8)]));
        } else {
            pairs.for_each(|(id, count)| visit(*id, self.of(*count, || length(*id))));
        }
    }
}

pub(crate) fn idf(scheme: Idf, documents: u32, df: u32) -> f64 {
    let (n, df) = (f64::from(documents), f64::from(df));
    match scheme {
        Idf::Smooth => ((n + 1.0) / (df + 1.0)).ln() + 1.0,
        Idf::Plain => (n / df).ln(),
        Idf::Laplace => (n / (df + 1.0)).ln().max(0.0),
        Idf::LaplaceOne => (n / (df + 1.0)).ln() + 1.0,
    }
}
