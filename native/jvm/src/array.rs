//! Java arrays. Their lengths never change, so a read that is checked against the length cannot throw.

use std::ops::Range;

use calltape_names::Primitive;

use crate::env::call;
use crate::{Env, Object};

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
        ObjectArray { env, array, length: unsafe { call!(env, GetArrayLength, array.raw()) } as usize }
    }

    pub fn length(self) -> usize {
        self.length
    }

    /// Null and beyond the end are both nothing: another thread may have left a collection's size and array apart.
    pub fn get(self, index: usize) -> Option<Object<'a>> {
        // SAFETY: the array holds references, and the index is within it.
        let read = || unsafe { call!(self.env, GetObjectArrayElement, self.array.raw(), index as i32) };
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

impl<'a> PrimitiveArray<'a> {
    /// # Safety
    /// The object is an array of this type.
    pub unsafe fn new(env: Env<'a>, array: Object<'a>, element: Primitive) -> Self {
        // SAFETY: as the caller promises.
        PrimitiveArray { env, array, element, length: unsafe { call!(env, GetArrayLength, array.raw()) } as usize }
    }

    pub fn length(self) -> usize {
        self.length
    }

    /// Copies items to the start of `words`, packed as in the array. Those that either lacks are left out.
    pub fn copy_to(self, range: Range<usize>, words: &mut [u64]) {
        let start = range.start.min(self.length);
        let count = range.len().min(self.length - start).min(size_of_val(words) / self.element.size());
        let (env, array, start, count, to) =
            (self.env, self.array.raw(), start as i32, count as i32, words.as_mut_ptr());
        // SAFETY: the function is the one for the array's type. The region lies within the array, and fits the words,
        // which are aligned for any type.
        unsafe {
            match self.element {
                Primitive::Boolean => call!(env, GetBooleanArrayRegion, array, start, count, to.cast()),
                Primitive::Byte => call!(env, GetByteArrayRegion, array, start, count, to.cast()),
                Primitive::Short => call!(env, GetShortArrayRegion, array, start, count, to.cast()),
                Primitive::Char => call!(env, GetCharArrayRegion, array, start, count, to.cast()),
                Primitive::Int => call!(env, GetIntArrayRegion, array, start, count, to.cast()),
                Primitive::Long => call!(env, GetLongArrayRegion, array, start, count, to.cast()),
                Primitive::Float => call!(env, GetFloatArrayRegion, array, start, count, to.cast()),
                Primitive::Double => call!(env, GetDoubleArrayRegion, array, start, count, to.cast()),
            }
        }
    }

    /// Its first items, as many as it has up to `most`. Nothing unless `T` is as large as an item.
    pub fn start<T: bytemuck::Pod>(self, most: usize) -> Option<Vec<T>> {
        let count = Some(most.min(self.length)).filter(|_| size_of::<T>() == self.element.size())?;
        let mut words = vec![0; (count * size_of::<T>()).div_ceil(size_of::<u64>())];
        self.copy_to(0..count, &mut words);
        Some(bytemuck::cast_slice(&words)[..count].to_vec())
    }
}

impl<'a> Env<'a> {
    /// Nothing if the heap is full.
    pub fn try_byte_array(self, bytes: &[u8]) -> Option<Object<'a>> {
        self.checked(self.new_byte_array(bytes))?
    }

    fn new_byte_array(self, bytes: &[u8]) -> Option<Object<'a>> {
        let length = i32::try_from(bytes.len()).ok()?;
        // SAFETY: the array is new and exactly as long as the region.
        unsafe {
            let array = self.local(call!(self, NewByteArray, length))?;
            call!(self, SetByteArrayRegion, array.raw(), 0, length, bytes.as_ptr().cast());
            Some(array)
        }
    }

    /// If the heap is full it returns nothing and leaves the error pending, for the native method's caller.
    pub fn new_long_array(self, longs: &[i64]) -> Option<Object<'a>> {
        let length = i32::try_from(longs.len()).ok()?;
        // SAFETY: the array is new and exactly as long as the region.
        unsafe {
            let array = self.local(call!(self, NewLongArray, length))?;
            call!(self, SetLongArrayRegion, array.raw(), 0, length, longs.as_ptr());
            Some(array)
        }
    }
}
