//! CRC-32 of each record, by a table.

use super::prelude::*;

#[gpu_kernel]
#[inline(always)]
fn checksum(record: [u8; 32], table: &[u32]) -> u32 {
    !record.iter().fold(u32::MAX, |crc, &byte| table[usize::from(crc as u8 ^ byte)] ^ crc >> 8)
}

pub struct Data {
    records: Vec<[u8; 32]>,
    table: Vec<u32>,
}

impl Job for Data {
    type Output = u32;

    const ISPC: &str = include_str!("checksum.ispc");

    fn new(scale: Scale) -> Self {
        let entry = |byte| (0..8).fold(byte, |crc: u32, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320));
        Self {
            records: random(1, scale.items(1 << 16), |r| r.random()),
            table: (0..256).map(entry).collect(),
        }
    }

    fn items(&self) -> usize {
        self.records.len()
    }

    fn inputs(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.records), cast_slice(&self.table)]
    }

    #[inline(always)]
    fn plain(&self, first: usize, output: &mut [u32]) {
        for (slot, &item) in output.iter_mut().zip(&self.records[first..]) {
            *slot = checksum(item, &self.table);
        }
    }

    fn twinkernel(&self, context: &ComputeContext) -> Result<impl Launch<u32>> {
        let (records, kernel) =
            (context.upload(&self.records)?, Checksum::new(context, &self.table));
        Ok(move |output: &mut Buffer<u32>| kernel.map(&records, output))
    }
}
