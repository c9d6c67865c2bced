//! The explorer. The model and the view touch no disk and do no scoring: the model says what it
//! wants to know, workers find out, and the runtime carries out its effects.

mod ask;
mod editor;
mod history;
mod keys;
mod layout;
mod model;
mod render;
mod runtime;
mod terminal;
mod theme;
mod view;
mod work;

#[cfg(test)]
mod tests;

pub(crate) use keys::default_keys;
pub(crate) use runtime::explore;
