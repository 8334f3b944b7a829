//! Reads bytes as Java writes them: in a class file, or with a `DataOutputStream`.

use calltape_names::from_modified_utf8;

pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.int()?).map(|_| item(self)).collect()
    }

    pub fn text(&mut self) -> Option<String> {
        let length = self.short()?;
        self.bytes(length.into()).map(from_modified_utf8)
    }

    pub fn int(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn short(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }
}
