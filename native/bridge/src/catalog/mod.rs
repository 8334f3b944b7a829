//! What is known of classes, methods and sites, and the plans by which their values are read and recorded.
//!
//! - `site` and `sites` have what was woven, and `call_plan` and `quick_plans` how a method's calls are recorded.
//! - `walks` and `kinds` list the classes whose contents are recorded. `type_plan` has how to read one class.
//! - `tables` puts these together, and `census` removes what is known of a class once that is unloaded.
//! - `planning` makes the plans, and `loads` turns one into what the probe performs.

mod call_plan;
mod census;
#[allow(unsafe_code)]
mod id_table;
mod kinds;
pub mod loads;
mod per_session;
mod planning;
mod quick_plans;
mod site;
mod sites;
mod stacks;
mod tables;
mod type_plan;
mod type_table;
mod walks;

pub use call_plan::{AtTestRoot, CallPlan, POSITIONS};
pub use census::{Resident, is_lasting_loader};
pub use kinds::{CoroutineRole, Kind, Part, Parts};
pub use quick_plans::QuickPlan;
pub use site::Site;
pub use sites::{Sites, WeavingKey};
pub use stacks::MAX_FRAMES;
pub use tables::Catalog;
pub use type_plan::TypePlan;
pub use walks::{Nodes, View, Walk};
