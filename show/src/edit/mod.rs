//! Changing a show file as a person would: its comments and its order stay, and so does any change made elsewhere.

mod change;
mod editor;
mod tree;

pub use change::{Change, Step, tables_in};
pub use editor::{ChangedElsewhere, ShowDocument, ShowEditor};
