//! One `config.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::interface::{Colors, Command, Keys, Language};
use super::{FOLDER_SETTINGS, Limits, MIB, Owner, WalkOptions, WeightingOptions};
use crate::error::{Error, Result};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub folder: Option<PathBuf>,
    pub language: Option<Language>,
    pub mouse: Option<bool>,
    pub weighting: WeightingOptions,
    pub files: WalkOptions,
    pub limits: LimitOptions,
    pub colors: Colors,
    pub keys: BTreeMap<Command, Keys>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct LimitOptions {
    #[serde(deserialize_with = "text_mib")]
    pub text_mib: Option<u64>,
    pub office_mib: Option<u64>,
    pub extraction_seconds: Option<u64>,
    pub query_characters: Option<u64>,
}

/// Offsets into a document are 32 bits wide, and decoding can triple its size.
fn text_mib<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    match u64::deserialize(deserializer)? {
        mib @ ..=512 => Ok(Some(mib)),
        _ => Err(serde::de::Error::custom("expected at most 512")),
    }
}

impl Config {
    pub fn read(path: &Path, owner: Owner) -> Result<Self> {
        let text = super::read(path, owner)?;
        toml::from_str(&text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = 1 + memchr::memchr_iter(b'\n', before).count();
            Error::Settings {
                place: format!("{}:{line}", path.display()),
                message: error.message().replace('\n', "; "),
            }
        })
    }

    /// A message for each setting here that only the user may make.
    pub fn beyond_a_folder(&self, granted: &Limits) -> Vec<String> {
        let above = |asked: Option<u64>, granted: u64| asked.is_some_and(|asked| asked > granted);
        let asked = [
            ("folder", self.folder.is_some()),
            ("keys", !self.keys.is_empty()),
            ("files.hidden", self.files.hidden),
            ("files.no-ignore", self.files.no_ignore),
            ("files.follow", self.files.follow),
            ("a higher limits.text-mib", above(self.limits.text_mib, granted.text_bytes / MIB)),
            ("a higher limits.office-mib", above(self.limits.office_mib, granted.office_bytes / MIB)),
            ("a higher limits.extraction-seconds", above(self.limits.extraction_seconds, granted.extraction_seconds)),
            ("a higher limits.query-characters", above(self.limits.query_characters, granted.query_characters as u64)),
        ];
        let message =
            |name| format!("{FOLDER_SETTINGS}/config.toml: ignored {name}, which only your own config.toml may set");
        asked.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| message(name)).collect()
    }
}
