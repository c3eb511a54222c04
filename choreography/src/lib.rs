//! From songs and takes to a show in which a character dances to them.
//!
//! Each take is put on the character and cut into *phrases* of whole bars. A song is divided into *slots* of that
//! length, and a search chooses a phrase for each. The phrases become the clips of an ordinary show, which joins them
//! as it loads.

mod choreographer;
mod costs;
mod dance_takes;
mod dancer;
mod example;
mod existing_show;
mod folder;
mod live;
mod moves;
mod music;
mod new_show;
mod phrases;
mod report;
mod request;
mod search;
mod slots;

pub use example::example_moves;
pub use existing_show::{SongPart, dance_again, dance_part, is_show};
pub use live::LiveDance;
pub use new_show::{dance, new_folder};
pub use report::DanceReport;
pub use request::DanceRequest;
