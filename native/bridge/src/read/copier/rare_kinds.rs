//! The copies that the probe cannot make by itself.

use calltape_jvm::Instance;
use calltape_names::Primitive;
use calltape_values::{Description, Form, Header, Level, Literal, Slot};

use super::Copier;
use crate::read::dates;

impl<'a> Copier<'a, '_> {
    pub(super) fn not_loaded(&mut self) {
        self.snapshot.text(Form::Printed, "not loaded");
    }

    /// Hibernate's proxy has the entity once that is loaded.
    pub(super) fn lazy_entity(&mut self, proxy: Instance<'a>, level: Level) -> Option<()> {
        self.expect_locals();
        let Some(entity) = self.steps.follow(proxy, "$$_hibernate_interceptor")?.reference("target")? else {
            self.not_loaded();
            return Some(());
        };
        let mut copy = self.snapshot.open();
        self.snapshot.part(&mut copy, Slot::Object);
        self.item(Some(entity), level.in_container());
        self.snapshot.close(copy, Header::new(Form::Holder, 0));
        Some(())
    }

    pub(super) fn date(&mut self, date: Instance<'a>, literal: Literal) -> Option<()> {
        self.expect_locals();
        let ((numbers, zone), mut copy) = (dates::parts(self.reader, date)?, self.snapshot.open());
        for number in numbers {
            self.snapshot.part(&mut copy, Slot::Long);
            self.snapshot.push(number);
        }
        if let Some(zone) = zone {
            self.snapshot.part(&mut copy, Slot::Object);
            self.snapshot.push(Description::OF_STRINGS.0);
            self.snapshot.text(Form::Text, &zone);
        }
        self.snapshot.close(copy, literal.header());
        Some(())
    }

    pub(super) fn primitive_list(
        &mut self,
        list: Instance<'a>,
        array: &str,
        size: Option<&str>,
        level: Level,
    ) -> Option<()> {
        self.expect_locals();
        let array = list.primitives(array)?;
        let size = size.map_or(Some(array.length()), |size| list.count(size)).filter(|&size| size <= array.length())?;
        let kept = level.window(self.limits, self.limits.copied_of(array.element)).count(size);
        self.snapshot.primitives(array.element, size, kept, |words| array.copy_to(0..kept, words));
        Some(())
    }

    /// What remains between position and limit. A direct buffer may have been freed, so it is read through the OS.
    pub(super) fn byte_buffer(&mut self, buffer: Instance<'a>, level: Level) -> Option<()> {
        self.expect_locals();
        let position = buffer.count("position")?;
        let remaining = buffer.count("limit")?.checked_sub(position)?;
        let kept = level.window(self.limits, self.limits.copied_of(Primitive::Byte)).count(remaining);
        if let Some(array) = buffer.primitives("hb") {
            let start = buffer.count("offset")? + position;
            let kept = kept.min(array.length().saturating_sub(start));
            self.snapshot
                .primitives(Primitive::Byte, remaining, kept, |words| array.copy_to(start..start + kept, words));
        } else {
            let mut bytes = vec![0; kept];
            let address = (buffer.number("address")? as u64).checked_add(position as u64)?;
            let bytes = calltape_system::read_foreign_memory(address, &mut bytes).map_or(&[][..], |()| &bytes);
            let fill = |words: &mut [u64]| bytemuck::cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
            self.snapshot.primitives(Primitive::Byte, remaining, bytes.len(), fill);
        }
        Some(())
    }
}
