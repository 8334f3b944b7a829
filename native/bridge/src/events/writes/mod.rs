//! Field writes: `direct` has those that woven code makes itself, `reflective` those through a `Field`, and `indirect`
//! those through an updater, a handle or `Unsafe`.

mod arithmetic;
mod direct;
mod handles;
mod indirect;
mod reflective;
mod target;

pub use direct::record;
pub use handles::note_handle;
pub use indirect::IndirectWrite;
pub use reflective::{record_reflective, record_shown_field};
