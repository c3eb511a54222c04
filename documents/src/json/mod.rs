//! JSON as the documents need it: integers of any size, `1` apart from `1.0`, no duplicate keys,
//! and rows of samples kept as plain doubles.

mod choice;
mod decimal;
pub mod embedded;
mod fields;
mod parse;
mod scan;
mod short_decimals;
mod stream;
mod table;
mod text;
mod value;
mod write;

pub use choice::Choice;
pub use fields::Fields;
pub use parse::parse;
pub use stream::parse_stream;
pub use table::{MAX_CELLS, ParsedTable, Table, TableFault};
pub use value::Value;
pub use write::write_indented;
