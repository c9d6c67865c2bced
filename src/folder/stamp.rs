//! What tells, without reading it, that a file has changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytemuck::{Pod, Zeroable};

/// Times are nanoseconds since 1970.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stamp {
    pub size: u64,
    pub modified: i64,
    /// The inode's change time, which no program can set back: it catches an edit that keeps the
    /// size and the modification time.
    pub changed: i64,
    /// The inode number; 0 where there is none.
    pub file: u64,
}

impl Stamp {
    /// The longest step of a clock that gives files exact times.
    pub const TICK: Duration = Duration::from_millis(20);

    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (changed, file) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec()), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, file) = (modified, 0);
        Self { size: metadata.len(), modified, changed, file }
    }

    /// Whether a write at `now` might leave this stamp as it is, because file times move in ticks.
    pub fn is_too_fresh(&self, now: SystemTime) -> bool {
        const MILLISECOND: u64 = 1_000_000;
        let is_coarse = self.changed.unsigned_abs().is_multiple_of(10 * MILLISECOND);
        let age = Duration::from_nanos(nanoseconds(now).abs_diff(self.changed));
        age < if is_coarse { Duration::from_secs(2) } else { Self::TICK }
    }

    pub fn modified_seconds(self) -> i64 {
        self.modified.div_euclid(1_000_000_000)
    }

    /// Whether both are names of one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.file != 0 && (self.file, self.size, self.modified) == (other.file, other.size, other.modified)
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos().try_into().unwrap_or(i64::MAX),
        Err(before) => before.duration().as_nanos().try_into().map_or(i64::MIN, |before: i64| -before),
    }
}
