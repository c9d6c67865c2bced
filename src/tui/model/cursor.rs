//! A selection in a list, and how far the list is scrolled.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::tui) struct Cursor {
    pub at: usize,
    pub top: usize,
}

impl Cursor {
    pub fn step(&mut self, by: isize, len: usize) {
        self.at = self.at.saturating_add_signed(by).min(len.saturating_sub(1));
    }

    /// Moves the selection and the scrolling together, so that it stays in its row of the screen.
    pub fn slide_to(&mut self, at: usize) {
        *self = Self { at, top: at.saturating_sub(self.at.saturating_sub(self.top)) };
    }

    /// Scrolls as little as will show the selection.
    pub fn reveal(&mut self, len: usize, capacity: usize) {
        self.step(0, len);
        self.top =
            self.top.clamp((self.at + 1).saturating_sub(capacity.max(1)), self.at).min(len.saturating_sub(capacity));
    }
}

/// What one row of a list shows, where not every row is an item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::tui) enum Slot {
    Item(usize),
    /// An item's second row.
    Detail(usize),
    /// What introduces the item with this number.
    Heading(usize),
    /// A note above the list, by number.
    Note(usize),
}

impl Slot {
    pub fn rank(self) -> Option<usize> {
        match self {
            Self::Item(at) | Self::Detail(at) => Some(at),
            Self::Heading(_) | Self::Note(_) => None,
        }
    }
}
