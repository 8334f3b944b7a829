//! The native half of weaving: which classes, their cache, and the ids in them. The Java weaver does the rest.
//!
//! - `cache` and `cache_writer` keep woven classes between runs, and `weaver` is what weaving needs of one tape.
//! - `swaps` keeps code that was hot-swapped, and `order` keeps weaving behind other agents.
//! - `transform` weaves a class that is being loaded, and `loaded` those that are loaded already.
//! - `ahead` takes up what `calltape weave` has woven.

pub mod ahead;
mod arriving;
mod cache;
mod cache_writer;
mod loaded;
mod order;
mod overflow;
mod swaps;
mod transform;
mod weaver;

pub use arriving::LoadedClass;
pub use cache::Cache;
pub use loaded::{flag_start_methods, unweave, weave_loaded_classes};
pub use order::{go_last, hand_on, take_over, weave_in};
pub use overflow::tell_of_overflow;
pub use swaps::{Arrival, keep_swaps, swap_begins};
pub use transform::transform;
pub use weaver::Weaver;
