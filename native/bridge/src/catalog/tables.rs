//! The tables of one tape.

use calltape_options::Options;
use calltape_recorder::Recorder;
use calltape_values::Limits;
use calltape_weaving::Classes;

use super::per_session::Serial;
use super::quick_plans::QuickPlans;
use super::sites::Sites;
use super::stacks::Stacks;
use super::takers::Takers;
use super::type_table::Types;
use crate::java::{Inspector, Jdk, Probe};
use crate::notes::Notes;

pub struct Catalog {
    pub serial: Serial,
    pub options: &'static Options,
    pub recorder: &'static Recorder,
    pub notes: &'static Notes,
    pub inspector: Inspector,
    pub probe: Probe,
    pub jdk: Jdk,
    pub limits: Limits,
    pub classes: Classes,
    pub sites: Sites,
    pub quick_plans: QuickPlans,
    pub takers: Takers,
    pub types: Types,
    pub stacks: Stacks,
}

impl Catalog {
    pub fn new(
        options: &'static Options,
        (recorder, notes): (&'static Recorder, &'static Notes),
        (inspector, probe, jdk): (Inspector, Probe, Jdk),
        main_class: &str,
    ) -> Self {
        let serial = Serial::draw();
        Catalog {
            serial,
            options,
            recorder,
            notes,
            inspector,
            probe,
            jdk,
            limits: Limits::of(options),
            classes: Classes::new(main_class, options.own_jars.as_deref().unwrap_or_default()),
            sites: Sites::new(serial, recorder),
            quick_plans: QuickPlans::new(),
            takers: Takers::default(),
            types: Types::new(serial, recorder),
            stacks: Stacks::new(inspector, recorder),
        }
    }

    /// Whether the fields that this class declares are recorded.
    pub fn records_fields(&self, class: &str) -> bool {
        self.classes.records_fields(self.options, class)
    }

    /// Follows a detach.
    pub fn release(&self) {
        self.classes.forget_all();
        self.sites.release();
        self.stacks.release();
        self.takers.release();
    }
}
