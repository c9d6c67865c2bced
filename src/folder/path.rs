//! A file's place in the folder.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::decode::decode;

/// A path relative to the folder, with `/` between its parts. It keeps a name that is not UTF-8
/// exactly, and shows it with replacement characters. The empty path is the folder itself.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocPath(Box<[u8]>);

impl DocPath {
    /// The path for the file system, still relative to the folder.
    pub fn to_path(&self) -> PathBuf {
        #[cfg(unix)]
        return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.0).into();
        #[cfg(not(unix))]
        return self.to_string().split('/').collect();
    }

    /// The folder that holds this file.
    pub fn parent(&self) -> Self {
        Self::from_bytes(Self::parent_of(&self.0))
    }

    pub(crate) fn parent_of(path: &[u8]) -> &[u8] {
        &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// The bytes by which paths sort.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `path` is this path or lies below it.
    pub(crate) fn holds(&self, path: &[u8]) -> bool {
        self.is_root() || path.strip_prefix(&*self.0).is_some_and(|rest| rest.first().is_none_or(|b| *b == b'/'))
    }

    /// The path as words to search, read like any other text.
    pub(crate) fn text_of(path: &[u8]) -> Cow<'_, str> {
        str::from_utf8(path).map_or_else(|_| decode(path).0, Cow::Borrowed)
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        Self::text_of(&self.0)
    }

    /// The file name without its extension.
    pub(crate) fn stem(&self) -> String {
        Path::new(&*self.text()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In lower case, and empty if there is none.
    pub(crate) fn extension_of(path: &[u8]) -> String {
        let name = &path[memchr::memrchr(b'/', path).map_or(0, |at| at + 1)..];
        let dot = memchr::memrchr(b'.', name).filter(|at| *at > 0);
        dot.map_or_default(|at| String::from_utf8_lossy(&name[at + 1..]).to_lowercase())
    }

    pub(crate) fn extension(&self) -> String {
        Self::extension_of(&self.0)
    }
}

impl From<&Path> for DocPath {
    fn from(relative: &Path) -> Self {
        #[cfg(unix)]
        return Self::from_bytes(relative.as_os_str().as_encoded_bytes());
        #[cfg(not(unix))]
        return relative.to_string_lossy().replace('\\', "/").as_str().into();
    }
}

impl From<&str> for DocPath {
    fn from(relative: &str) -> Self {
        Self::from_bytes(relative.as_bytes())
    }
}

impl Borrow<[u8]> for DocPath {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for DocPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for DocPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.to_path())
    }
}

impl Serialize for DocPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
