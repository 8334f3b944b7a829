//! What is known of classes, methods and sites, and the plans by which their values are read and recorded.
//!
//! - `site` and `sites` have what was woven, and `call_plan`, `quick_plans` and `counted` how calls are recorded.
//!   `carriers` has those that pass secrets within their values.
//! - `ancestry` tells what a class is. `walks`, `library_walks`, `recipes` and `kinds` list the classes whose contents are
//!   recorded, and `telling_fields` has the rules for all others. `type_plan` has how to read one class.
//! - `tables` puts these together, and `census` removes what is known of a class once that is unloaded.
//! - `call_planning`, `step_plan` and `type_planning` make the plans, and `loads` turns one into what the probe performs.

mod ancestry;
mod call_plan;
mod call_planning;
pub mod carriers;
mod census;
mod coroutine_role;
mod counted;
#[allow(unsafe_code)]
mod id_table;
mod kinds;
mod library_walks;
pub mod loads;
mod per_session;
mod quick_plans;
mod recipes;
mod site;
mod sites;
mod stacks;
mod step_plan;
mod tables;
mod telling_fields;
mod type_plan;
mod type_planning;
mod type_table;
mod walks;

pub use call_plan::{AtTestRoot, CallPlan, POSITIONS};
pub use census::{Resident, is_lasting_loader};
pub use coroutine_role::CoroutineRole;
pub use counted::{Counted, may_hide_text};
pub use kinds::Kind;
pub use quick_plans::QuickPlan;
pub use recipes::{Part, Parts};
pub use site::Site;
pub use sites::{Sites, WeavingKey};
pub use stacks::MAX_FRAMES;
pub use step_plan::StepSlot;
pub use tables::Catalog;
pub use type_plan::TypePlan;
pub use walks::{Nodes, View, Walk};
