//! Options, limits and word lists: the defaults, then the user's, the folder's and the caller's.

mod config;
pub(crate) mod interface;
mod lists;
mod options;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::decode::decode;
use crate::error::{Error, Result};
use config::Config;
use interface::Interface;
pub(crate) use lists::WordLists;
pub use options::{Frequency, Idf, Norm, Options, Rank, Tf, WalkOptions, WeightingOptions};

/// Every setting with its default, commented out.
pub(crate) const DEFAULT_CONFIG: &str = include_str!("../../assets/config.toml");
/// The folder's own settings live here.
pub(crate) const FOLDER_SETTINGS: &str = ".riffle";

const CONFIG: &str = "config.toml";
const MIB: u64 = 1 << 20;

/// The settings in force, with every layer applied.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Settings {
    pub weighting: Weighting,
    pub rank: Rank,
    pub walk: WalkOptions,
    pub limits: Limits,
    pub lists: WordLists,
    pub interface: Interface,
    /// What the folder's settings asked for and may not have.
    pub refused: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Weighting {
    pub tf: Tf,
    pub idf: Idf,
    pub norm: Norm,
    pub min_df: Frequency,
    pub max_df: Frequency,
    pub max_terms: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    pub text_bytes: u64,
    pub office_bytes: u64,
    pub extraction_seconds: u64,
    pub query_characters: usize,
}

/// Who wrote a settings file. A folder may be a stranger's clone.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    Folder,
}

impl Settings {
    pub fn load(root: &Path, options: &Options) -> Result<Self> {
        let places = [(user_directory(options), Owner::User), (Some(root.join(FOLDER_SETTINGS)), Owner::Folder)];
        let mut configs = [Config::default(), Config::default()];
        let mut lists = WordLists::default();
        for ((directory, owner), config) in places.into_iter().zip(&mut configs) {
            let Some(directory) = directory else { continue };
            *config = Config::read(&directory.join(CONFIG), owner)?;
            lists.read(&directory, owner)?;
        }
        let [user, folder] = configs;
        let weighting = options.weighting.or(folder.weighting).or(user.weighting);
        let limit = |pick: fn(&Config) -> Option<u64>, default: u64| {
            let allowed = pick(&user).unwrap_or(default);
            pick(&folder).map_or(allowed, |own| own.min(allowed))
        };
        let limits = Limits {
            text_bytes: limit(|c| c.limits.text_mib, 32) * MIB,
            office_bytes: limit(|c| c.limits.office_mib, 256).saturating_mul(MIB),
            extraction_seconds: limit(|c| c.limits.extraction_seconds, 30).min(86_400),
            query_characters: limit(|c| c.limits.query_characters, 4096) as usize,
        };
        Ok(Self {
            weighting: Weighting {
                tf: weighting.tf.unwrap_or_default(),
                idf: weighting.idf.unwrap_or_default(),
                norm: weighting.norm.unwrap_or_default(),
                min_df: weighting.min_df.unwrap_or(Frequency::Count(1)),
                max_df: weighting.max_df.unwrap_or(Frequency::Share(1.0)),
                max_terms: weighting.max_terms.unwrap_or(usize::MAX),
            },
            rank: weighting.rank.unwrap_or_default(),
            walk: WalkOptions {
                hidden: options.walk.hidden || user.files.hidden,
                no_ignore: options.walk.no_ignore || user.files.no_ignore,
                follow: options.walk.follow || user.files.follow,
                poll: options.walk.poll || user.files.poll || folder.files.poll,
                // The last matching glob wins, so the folder's `!glob` cannot undo the user's.
                exclude: [&folder.files, &user.files, &options.walk].iter().flat_map(|w| w.exclude.clone()).collect(),
            },
            refused: folder.beyond_a_folder(&limits),
            limits,
            lists,
            interface: Interface::new(&user, &folder),
        })
    }

    /// Every file that `load` would read, present or not.
    pub fn files(root: &Path, options: &Options) -> Vec<PathBuf> {
        let directories = user_directory(options).into_iter().chain([root.join(FOLDER_SETTINGS)]);
        directories.flat_map(|d| lists::FILES.iter().chain([&CONFIG]).map(move |name| d.join(name))).collect()
    }
}

/// The `folder` setting, with `~` expanded.
pub(crate) fn default_folder(options: &Options) -> Result<Option<PathBuf>> {
    let Some(directory) = user_directory(options) else { return Ok(None) };
    let folder = Config::read(&directory.join(CONFIG), Owner::User)?.folder;
    Ok(folder.map(|folder| match (folder.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => directory.join(folder),
    }))
}

/// Where the caches of all folders live.
pub(crate) fn cache_directory(options: &Options) -> Option<PathBuf> {
    options.cache_dir.clone().or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("riffle")))
}

fn user_directory(options: &Options) -> Option<PathBuf> {
    options.config_dir.clone().or_else(|| Some(etcetera::choose_base_strategy().ok()?.config_dir().join("riffle")))
}

/// The text of a settings file; empty when there is none.
fn read(path: &Path, owner: Owner) -> Result<String> {
    let metadata = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(String::new());
        }
        other => other.map_err(Error::at(path))?,
    };
    let is_linked = owner == Owner::Folder && path.ancestors().take(2).any(Path::is_symlink);
    if is_linked || !metadata.is_file() {
        let message = "settings must be a plain file, and a folder's own may not be reached through a link".into();
        return Err(Error::Settings { place: path.display().to_string(), message });
    }
    Ok(decode(&fs::read(path).map_err(Error::at(path))?).0.into_owned())
}

/// The text of a file in the folder's `.riffle`.
pub(crate) fn read_folder_file(root: &Path, name: &str) -> Result<String> {
    read(&root.join(FOLDER_SETTINGS).join(name), Owner::Folder)
}
