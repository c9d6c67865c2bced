//! What a caller may choose. The same types parse the command line and `config.toml`.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use serde::Deserialize;

/// How to open a folder. What is left unset comes from the settings files, then from the defaults.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How words are weighted and results ranked.
    pub weighting: WeightingOptions,
    /// Which files are read.
    pub walk: WalkOptions,
    /// The user's settings, in place of `$XDG_CONFIG_HOME/riffle`.
    pub config_dir: Option<PathBuf>,
    /// Where caches live, in place of `$XDG_CACHE_HOME/riffle`.
    pub cache_dir: Option<PathBuf>,
    /// The `riffle` program, which extracts PDF and office files in a child process.
    /// Without it those files are listed as skipped.
    pub extractor: Option<PathBuf>,
}

/// How words are weighted and results ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WeightingOptions {
    /// Term frequency [default: log]
    #[arg(long, global = true, value_name = "SCHEME")]
    pub tf: Option<Tf>,
    /// Inverse document frequency [default: smooth]
    #[arg(long, global = true, value_name = "SCHEME")]
    pub idf: Option<Idf>,
    /// Scaling of vectors [default: l2]
    #[arg(long, global = true, value_name = "SCHEME")]
    pub norm: Option<Norm>,
    /// Ranking of search results [default: bm25]
    #[arg(long, global = true, value_name = "MODEL")]
    pub rank: Option<Rank>,
    /// Leave out of vectors the words in fewer documents: a count, or a share such as 0.01
    #[arg(long, global = true, value_name = "DF")]
    pub min_df: Option<Frequency>,
    /// Leave out of vectors the words in more documents: a count, or a share such as 0.5
    #[arg(long, global = true, value_name = "DF")]
    pub max_df: Option<Frequency>,
    /// Keep in vectors only the N words that most documents hold
    #[arg(long, global = true, value_name = "N")]
    pub max_terms: Option<usize>,
}

impl WeightingOptions {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            tf: self.tf.or(other.tf),
            idf: self.idf.or(other.idf),
            norm: self.norm.or(other.norm),
            rank: self.rank.or(other.rank),
            min_df: self.min_df.or(other.min_df),
            max_df: self.max_df.or(other.max_df),
            max_terms: self.max_terms.or(other.max_terms),
        }
    }
}

/// Which files are read, and how changes are noticed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WalkOptions {
    /// Take in hidden files and folders
    #[arg(long, global = true)]
    pub hidden: bool,
    /// Take in what .gitignore and .ignore files leave out
    #[arg(long, global = true)]
    pub no_ignore: bool,
    /// Follow links that lead outside the folder
    #[arg(long, global = true)]
    pub follow: bool,
    /// Leave out what matches this glob, written as in .gitignore (may be repeated)
    #[arg(long, global = true, value_name = "GLOB")]
    #[serde(deserialize_with = "globs")]
    pub exclude: Vec<String>,
    /// Check the folder every few seconds instead of watching it
    #[arg(long, global = true)]
    pub poll: bool,
}

/// Checked while the file is read, so that a mistake is reported with its line.
fn globs<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let globs = Vec::<String>::deserialize(deserializer)?;
    for glob in &globs {
        ignore::gitignore::GitignoreBuilder::new("").add_line(None, glob).map_err(serde::de::Error::custom)?;
    }
    Ok(globs)
}

/// Term frequency, from a word's count n in a document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tf {
    /// n
    Raw,
    /// n / all words of the document
    Length,
    /// 1 + ln n
    #[default]
    Log,
    /// n saturated as in BM25, with k1 = 1.2 and b = 0.75
    Bm25,
}

/// Inverse document frequency, from the N documents and the df that hold a word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Idf {
    /// ln((N+1)/(df+1)) + 1
    #[default]
    Smooth,
    /// ln(N/df)
    Plain,
    /// ln(N/(df+1)), never below 0
    Laplace,
    /// ln(N/(df+1)) + 1
    LaplaceOne,
}

/// Scaling of a document's vector.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Norm {
    /// Scale to length 1
    #[default]
    L2,
    /// Leave tf x idf as it is
    None,
}

/// Ranking of search results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// BM25, with titles and proximity
    #[default]
    Bm25,
    /// The cosine between the query's vector and the document's
    Cosine,
}

/// A bound on document frequency. As in scikit-learn, `1` is one document and `1.0` is all.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Frequency {
    /// A number of documents.
    Count(u32),
    /// A share of all documents, from 0 to 1.
    Share(f64),
}

impl Frequency {
    pub(crate) fn of(self, documents: u32) -> f64 {
        match self {
            Self::Count(count) => count.into(),
            Self::Share(share) => share * f64::from(documents),
        }
    }
}

impl FromStr for Frequency {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text.parse(), text.parse()) {
            (Ok(count), _) => Ok(Self::Count(count)),
            (_, Ok(share)) if (0.0..=1.0).contains(&share) => Ok(Self::Share(share)),
            _ => Err("expected a number of documents, or a share from 0.0 to 1.0"),
        }
    }
}

impl TryFrom<toml::Value> for Frequency {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value.to_string().parse()
    }
}
