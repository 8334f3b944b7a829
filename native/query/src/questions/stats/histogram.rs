//! Percentiles in a few hundred bytes: a profile has one of these for each of tens of thousands of methods.

/// Sixteen buckets for each doubling, so the middle of one is within about 3% of all in it.
const SUB_BITS: u32 = 4;

#[derive(Default)]
pub(super) struct Histogram {
    first_bucket: usize,
    counts: Vec<u64>,
    least: u64,
    pub most: u64,
}

fn bucket(value: u64) -> usize {
    let shift = (value | 1 << SUB_BITS).ilog2() - SUB_BITS;
    ((shift as usize) << SUB_BITS) + (value >> shift) as usize
}

fn middle(bucket: usize) -> u64 {
    let shift = (bucket >> SUB_BITS).saturating_sub(1);
    (((bucket - (shift << SUB_BITS)) as u64) << shift) + (1 << shift >> 1)
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: u64) {
        let bucket = bucket(value);
        if bucket.wrapping_sub(self.first_bucket) >= self.counts.len() {
            self.widen(bucket, value);
        }
        self.counts[bucket - self.first_bucket] += 1;
        (self.least, self.most) = (self.least.min(value), self.most.max(value));
    }

    #[cold]
    fn widen(&mut self, bucket: usize, value: u64) {
        if self.counts.is_empty() {
            (self.first_bucket, self.least) = (bucket, value);
        }
        self.counts.splice(..0, std::iter::repeat_n(0, self.first_bucket.saturating_sub(bucket)));
        self.first_bucket = self.first_bucket.min(bucket);
        self.counts.resize(self.counts.len().max(bucket - self.first_bucket + 1), 0);
    }

    pub fn percentile(&self, percent: u64) -> u64 {
        let (rank, mut seen) = ((self.counts.iter().sum::<u64>() * percent).div_ceil(100), 0);
        let index = self.counts.iter().position(|count| {
            seen += count;
            seen >= rank
        });
        index.map_or(0, |index| middle(self.first_bucket + index).clamp(self.least, self.most))
    }
}
