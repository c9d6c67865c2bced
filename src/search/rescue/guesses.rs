//! Stand-ins for a word, and the choice among them.

use std::cmp::Reverse;

use crate::error::Checked;
use crate::search::matching::Searcher;
use crate::search::pattern::Pattern;

/// How many guesses one word gets.
pub(super) const GUESSES: usize = 5;

/// Each as it is shown, and as it is looked for.
pub(super) type Guesses = Vec<(String, Pattern)>;

/// The guesses that live documents hold, commonest first.
pub(super) fn commonest(searcher: Searcher, guesses: impl IntoIterator<Item = (String, Pattern)>) -> Checked<Guesses> {
    let mut counted = Vec::new();
    for (text, pattern) in guesses {
        counted.push((Reverse(searcher.matches(&pattern)?.len()), text, pattern));
    }
    counted.retain(|(holders, ..)| holders.0 > 0);
    counted.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    Ok(counted.into_iter().map(|(_, text, pattern)| (text, pattern)).collect())
}

pub(super) fn first_few(mut guesses: Guesses) -> Guesses {
    guesses.truncate(GUESSES);
    guesses
}
