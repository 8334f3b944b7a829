//! Java arrays. Their lengths never change, so a read that is checked against the length cannot throw.

use std::ops::Range;

use super::env::jni;
use super::{Env, Object, Primitive};

#[derive(Clone, Copy)]
pub struct ObjectArray<'a> {
    env: Env<'a>,
    array: Object<'a>,
    length: usize,
}

impl<'a> ObjectArray<'a> {
    /// # Safety
    /// The object is an array of references.
    pub unsafe fn new(env: Env<'a>, array: Object<'a>) -> Self {
        // SAFETY: as the caller promises.
        ObjectArray { env, array, length: unsafe { jni!(env, GetArrayLength, array.raw()) } as usize }
    }

    pub fn len(self) -> usize {
        self.length
    }

    /// Null and beyond the end are both nothing: another thread may have left a collection's size and array apart.
    pub fn get(self, index: usize) -> Option<Object<'a>> {
        // SAFETY: the array holds references, and the index is within it.
        let read = || unsafe { jni!(self.env, GetObjectArrayElement, self.array.raw(), index as i32) };
        self.env.local((index < self.length).then(read)?)
    }
}

#[derive(Clone, Copy)]
pub struct PrimitiveArray<'a> {
    env: Env<'a>,
    array: Object<'a>,
    pub element: Primitive,
    length: usize,
}

/// Copies a region with the JNI function for the array's type.
macro_rules! region {
    ($this:expr, $function:ident, $element:ty, $range:expr) => {{
        let end = $range.end.min($this.length);
        let start = $range.start.min(end);
        let mut items = vec![<$element>::default(); end - start];
        // SAFETY: each use stands under a check of the element type; the region lies within the array and fills
        // `items` exactly.
        unsafe {
            jni!($this.env, $function, $this.array.raw(), start as i32, items.len() as i32, items.as_mut_ptr().cast())
        };
        items
    }};
}

impl<'a> PrimitiveArray<'a> {
    /// # Safety
    /// The object is an array of this type.
    pub unsafe fn new(env: Env<'a>, array: Object<'a>, element: Primitive) -> Self {
        // SAFETY: as the caller promises.
        PrimitiveArray { env, array, element, length: unsafe { jni!(env, GetArrayLength, array.raw()) } as usize }
    }

    pub fn len(self) -> usize {
        self.length
    }

    /// As much of the range as the array has, or nothing if it is no `byte[]`.
    pub fn bytes(self, range: Range<usize>) -> Option<Vec<u8>> {
        (self.element == Primitive::Byte).then(|| region!(self, GetByteArrayRegion, u8, range))
    }

    pub fn chars(self, range: Range<usize>) -> Option<Vec<u16>> {
        (self.element == Primitive::Char).then(|| region!(self, GetCharArrayRegion, u16, range))
    }

    /// The items of any type, each as the bits that [`Primitive::scalar`] takes.
    pub fn bits(self, range: Range<usize>) -> Vec<i64> {
        fn widen<T: Into<i64>>(items: Vec<T>) -> Vec<i64> {
            items.into_iter().map(T::into).collect()
        }
        match self.element {
            Primitive::Boolean => widen(region!(self, GetBooleanArrayRegion, u8, range)),
            Primitive::Byte => widen(region!(self, GetByteArrayRegion, i8, range)),
            Primitive::Short => widen(region!(self, GetShortArrayRegion, i16, range)),
            Primitive::Char => widen(region!(self, GetCharArrayRegion, u16, range)),
            Primitive::Int => widen(region!(self, GetIntArrayRegion, i32, range)),
            Primitive::Float => widen(region!(self, GetFloatArrayRegion, i32, range)),
            Primitive::Long => region!(self, GetLongArrayRegion, i64, range),
            Primitive::Double => region!(self, GetDoubleArrayRegion, i64, range),
        }
    }
}

impl<'a> Env<'a> {
    /// If the heap is full it returns nothing and leaves the error pending, for the native method's caller.
    pub fn new_byte_array(self, bytes: &[u8]) -> Option<Object<'a>> {
        let length = i32::try_from(bytes.len()).ok()?;
        // SAFETY: the array is new and exactly as long as the region.
        unsafe {
            let array = self.local(jni!(self, NewByteArray, length))?;
            jni!(self, SetByteArrayRegion, array.raw(), 0, length, bytes.as_ptr().cast());
            Some(array)
        }
    }

    /// Like [`Self::new_byte_array`].
    pub fn new_long_array(self, longs: &[i64]) -> Option<Object<'a>> {
        let length = i32::try_from(longs.len()).ok()?;
        // SAFETY: the array is new and exactly as long as the region.
        unsafe {
            let array = self.local(jni!(self, NewLongArray, length))?;
            jni!(self, SetLongArrayRegion, array.raw(), 0, length, longs.as_ptr());
            Some(array)
        }
    }
}
