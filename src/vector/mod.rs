//! The vector space: the TF-IDF schemes, norms and cosine, written once.

mod best;
mod corpus;
mod scheme;
mod space;
mod vocabulary;

pub(crate) use best::best;
pub(crate) use corpus::Corpus;
pub(crate) use scheme::{bm25_damping, bm25_saturate, idf};
pub(crate) use space::{Space, Vector};
pub(crate) use vocabulary::TermId;
