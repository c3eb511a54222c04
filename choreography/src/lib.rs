//! From songs and takes to a show in which a character dances to them.
//!
//! Each take is put on the character and cut into *phrases* of whole bars. A song is divided into *slots* of that
//! length, and a search chooses a phrase for each. The phrases become the clips of an ordinary show, which joins them
//! as it loads.

mod afresh;
mod again;
mod choreographer;
mod costs;
mod dancer;
mod example;
mod folder;
mod live;
mod moves;
mod music;
mod phrases;
mod report;
mod request;
mod search;
mod slots;
mod stock;

pub use afresh::{dance, new_folder};
pub use again::{SongPart, dance_again, dance_part, is_show};
pub use example::example_moves;
pub use live::LiveDance;
pub use report::DanceReport;
pub use request::DanceRequest;
